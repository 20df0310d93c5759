// A lone render: the engine streams a job that only local workers trace.
import { Engine } from "../../src/engine/engine.ts";
import { FrameStream } from "../../src/engine/stream/frame-stream.ts";
import { traceOnMachine } from "../../src/engine/stream/local-workers.ts";
import { range, readFrames } from "../../src/output/frames.ts";
import { FarmStore } from "../../src/store/index.ts";
import { memoryStore } from "../../src/store/memory-store.ts";
import { areaOf, wholeOf } from "../../worker/index.ts";
import { paint, startWorkers } from "./machine.ts";
import { ballScene, World } from "./world.ts";

export function render({
  scene = ballScene({ duration: 24 }),
  cpu,
  gpu,
  backend = "auto",
  bands = () => [],
  checkpointsWith,
  ...options
} = {}) {
  const { settings } = scene.document;
  const world = new World();
  const clock = { nowMs: () => world.clock.nowMs(), after: (ms, action) => world.clock.after(ms, action) };
  const sleep = (ms) => new Promise((resolve) => clock.after(ms, resolve));
  const engine = new Engine({ store: new FarmStore(memoryStore()), clock, random: world.random });
  const seen = { traced: 0, resumed: 0, onGpu: 0, checkpointed: [], notes: [] };
  const listener = (index) => (region, pixels) => seen.checkpointed.push({ index, region, pixels: pixels.slice() });
  const frames = range(0, settings.duration);
  const stream = new FrameStream(engine, {
    scene,
    frames,
    format: "bytes",
    threads: 2,
    checkpoints: checkpointsWith?.(clock) ?? { keyAt: String, load: async (index) => bands(index), listener },
    onPixels: (count, isResumed) => (seen[isResumed ? "resumed" : "traced"] += count),
    ...options,
  });
  const processor = (threads, { lie, wrap = (trace) => trace, ...speed }) => ({
    threads,
    spareBytesFor: () => Infinity,
    startWorkers() {
      const pool = startWorkers(world, { clock: { sleep }, lie }, threads, speed);
      return { ...pool, tracePixels: wrap(pool.tracePixels) };
    },
  });
  const machine = {
    hardware: { backend, threads: 2 },
    cpu: (threads) => processor(threads, { pixelsPerMs: 5, ...cpu }),
    gpu: Promise.resolve(
      gpu && { name: "GPU", processor: { ...processor(3, { pixelsPerMs: 30, ...gpu }), onGpu: true } },
    ),
  };
  traceOnMachine(stream, machine, { onThreads() {}, onGpuJoined() {}, onGpuLost: (why) => seen.notes.push(why) });
  const rightFrame = (frame) => paint(scene, frame, wholeOf(settings));
  async function wrongAmong(indices) {
    const wrong = [];
    const expected = indices.values();
    for await (const pixels of readFrames(stream, indices, {})) {
      const index = expected.next().value;
      if (Buffer.compare(pixels, rightFrame(index)) !== 0) wrong.push(index);
    }
    return wrong;
  }
  const wrongFrames = (indices = frames) => world.settle(wrongAmong(indices));
  return { world, engine, stream, seen, rightFrame, wrongFrames, pixels: areaOf(settings) * frames.length };
}
