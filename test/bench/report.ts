import { AssertionError } from "node:assert";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const CORPUS = fileURLToPath(new URL("../../../shared/corpus", import.meta.url));

/** Says what is left out where the corpus is absent. */
export function hasCorpusFor(what) {
  if (!existsSync(CORPUS)) console.log(`${what}: skipped, because it needs ../shared/corpus.`);
  return existsSync(CORPUS);
}

export const milliseconds = (seconds) => `${(seconds * 1000).toFixed(0)} ms`;

const beside = (target, isMet) => `(target ${target}, ${isMet ? "met" : "MISSED"})`;
export const atLeast = (figure, target, unit) => beside(`at least ${target}${unit}`, figure >= target);
export const atMost = (figure, target, unit) => beside(`at most ${target}${unit}`, figure <= target);

/** Ten times the input, and a tenth more for the logarithm in a tree. */
const MOST_GROWTH = 11;

/** Of time or of memory, whichever grows more with ten times the input. */
export function growthOf(usual, tenfold) {
  const growth = Math.max(tenfold.seconds / usual.seconds, tenfold.megabytes / usual.megabytes);
  return `${growth.toFixed(1)}x${growth > MOST_GROWTH ? ", MISSED" : ""}`;
}

/** Prints the head of a Markdown table, and gives what prints a row. */
export function tableOf(headings) {
  const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);
  printRow(headings);
  console.log(`|${"---|".repeat(headings.length)}`);
  return printRow;
}

/** Gives the results. A wrong answer fails the run, but the other figures are still worth having. */
export async function each(names, bench) {
  const results = [];
  for (const name of names) {
    try {
      results.push(await bench(name));
    } catch (error) {
      console.error(error instanceof AssertionError ? `WRONG: ${error.message}` : error);
      process.exitCode = 1;
    }
  }
  return results;
}
