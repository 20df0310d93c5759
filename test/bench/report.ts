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
