// Where one thread's time goes between a file and a stored frame. Each stage is timed once, as a user meets it.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packScene } from "../../src/farm/assets.ts";
import { openScene } from "../../src/formats/index.ts";
import { encodePng } from "../../src/output/png.ts";
import { cpu } from "../../worker/backends/cpu.ts";
import { decodeTile, encodeTile, Tracer, wholeOf } from "../../worker/index.ts";
import { journeyNames, laidOut } from "./journeys.ts";
import { timed } from "./measure.ts";
import { each } from "./report.ts";

const PIXEL = { x: 0, y: 0, width: 1, height: 1 };

async function stagesOf({ folder, files, frames, settings }) {
  const times = {};
  async function stage(name, work) {
    const { result, seconds } = await timed(work);
    times[name] = seconds;
    return result;
  }
  const inputs = files.map((name) => ({ name, bytes: readFileSync(join(folder, name)) }));
  const { scene } = await stage("parse", () => openScene(inputs, { settings }));
  await stage("hash", () => packScene(scene));
  // Loading records the kernel, compiles it and then builds the trees, so the back end can tell the three apart.
  const start = process.cpuUsage();
  const compile = (kernel) => {
    times.record = Object.values(process.cpuUsage(start)).reduce((user, system) => user + system) / 1e6;
    return stage("compile", () => cpu.compile(kernel));
  };
  const tracer = await stage("build", () => Tracer.load(scene, "bytes", { ...cpu, compile }));
  times.build -= (times.record ?? 0) + (times.compile ?? 0);

  const [whole, frame] = [wholeOf(scene.document.settings), frames - 1];
  await stage("pose", () => tracer.sums(frame, PIXEL));
  const sums = await stage("trace", () => (tracer.finisher ? tracer.sums(frame, whole) : tracer.trace(frame, whole)));
  const rgba = tracer.finisher ? await stage("denoise", () => tracer.finisher.finish(sums, whole)) : sums;
  const tile = await stage("compress", () => encodeTile(rgba, whole));
  deepStrictEqual(await stage("unpack", () => decodeTile(tile, whole)), rgba);
  await stage("PNG", () => encodePng({ ...whole, rgba }));
  return times;
}

export async function benchStages() {
  const table = {};
  // Scripts have groups of their own, and the last journeys differ only in the files that they write.
  const names = journeyNames().filter((name) => !/script| frames to /.test(name));
  await each(names, async (name) => {
    for (const size of [1, 10]) {
      const times = Object.entries(await stagesOf(await laidOut(name, size)));
      table[size === 1 ? name : `${name}, × ${size}`] = Object.fromEntries(
        times.map(([stage, seconds]) => [stage, Math.round(seconds * 1000)]),
      );
    }
  });
  console.log("Milliseconds in each stage:");
  console.table(table, [
    "parse",
    "hash",
    "record",
    "compile",
    "build",
    "pose",
    "trace",
    "denoise",
    "compress",
    "unpack",
    "PNG",
  ]);
}
