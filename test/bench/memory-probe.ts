// Runs in a process of its own. Prints the bytes that tracing the mesh file adds to an idle worker: once the garbage is
// gone, and at the peak. Then come the bytes that the job declares. The second argument is the object's JSON.
import { ok } from "node:assert";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { memoryNeed } from "../../src/runtime/memory.ts";
import { lightTracer, mean } from "../support/light-pictures.ts";
import { meshScene } from "./scenes.ts";

async function residentBytes() {
  globalThis.gc();
  // The engine frees dead buffers on another thread.
  await setTimeout(200);
  return process.memoryUsage.rss();
}

const idle = await residentBytes();
const scene = meshScene(readFileSync(process.argv[2]), [JSON.parse(process.argv[3])]);
const trace = await lightTracer(scene);
const first = await trace();
const held = await residentBytes();
const peak = 1024 * process.resourceUsage().maxRSS;
ok(mean(first.light) < 0.99 && mean((await trace()).light) === mean(first.light), "The mesh was not drawn.");
console.log(JSON.stringify([held - idle, peak - idle, memoryNeed(scene).workerBytes]));
