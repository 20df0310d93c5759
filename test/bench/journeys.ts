// Every kind of job through the command, at its usual size and at ten times that.
import { match, ok } from "node:assert";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { usageOf } from "./command-usage.ts";
import { JOURNEYS } from "./journey-inputs.ts";
import { OUTPUT } from "./output.ts";
import { atMost, each } from "./report.ts";

/** Ten times the input, and a tenth more for the logarithm in a tree. */
const MOST_GROWTH = 11;

export const journeyNames = () => Object.keys(JOURNEYS).filter((name) => name.includes(process.env.JOURNEY ?? ""));

/** Writes its files, and gives their folder with the rest of it. */
export async function laidOut(name, size) {
  const journey = { frames: 1, output: "png", settings: {}, ...(await JOURNEYS[name](size)) };
  const folder = join(OUTPUT, "journeys", `${name.replace(/\W+/g, "-")}-${size}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [file, content] of Object.entries(journey.files)) writeFileSync(join(folder, file), content);
  return { ...journey, folder, files: Object.keys(journey.files) };
}

function throughCommand({ folder, files, frames, output, settings: { width, height, samples } }) {
  const options = [...(width ? ["--size", `${width}x${height}`] : []), ...(samples ? ["--samples", samples] : [])];
  const usage = usageOf(["render", ...files, ...options, "--backend", "cpu", "-o", `out.${output}`], folder);
  match(usage.said, new RegExp(`Wrote .*: ${frames} frames? of`));
  ok(!usage.said.includes("warning"), usage.said);
  return usage;
}

export async function benchJourneys() {
  await each(journeyNames(), async (name) => {
    const [usual, tenfold] = [throughCommand(await laidOut(name, 1)), throughCommand(await laidOut(name, 10))];
    const growth = Math.max(tenfold.seconds / usual.seconds, tenfold.megabytes / usual.megabytes);
    const told = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s and ${megabytes.toFixed(0)} MB`;
    console.log(
      `${name}: ${told(usual)}; ten times that: ${told(tenfold)}. ${growth.toFixed(1)}x ${atMost(growth, MOST_GROWTH, "x")}.`,
    );
  });
}
