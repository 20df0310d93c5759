// A lone render that is interrupted, and run again on what it kept.
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Checkpoints } from "../../src/engine/resume/checkpoints.ts";
import { rowCheckpoints } from "../../src/engine/resume/row-checkpoints.ts";
import { range } from "../../src/output/frames.ts";
import { render } from "./lone-render.ts";
import { ballScene } from "./world.ts";

const SCENE = ballScene({ duration: 3 });
/** A frame then takes 15 seconds. */
const SLOW_CPU = { pixelsPerMs: 0.5 };
const checksumOf = (bytes) => `${bytes.length}-${crc32(bytes)}`;

/** `disk` maps checkpoints to their bytes. */
function storeOn(disk, { freeBytes = Infinity, isFull = false }) {
  const earlier = [...disk.keys()];
  return {
    found: (frame) => earlier.filter((checkpoint) => checkpoint.frame === frame),
    read: async (checkpoint) => [disk.get(checkpoint)].find((bytes) => checksumOf(bytes) === checkpoint.checksum),
    write: async (checkpoint, content) =>
      isFull ? Promise.reject(new Error("full")) : disk.set(checkpoint, content()),
    delete: async (checkpoints) => checkpoints.forEach((checkpoint) => disk.delete(checkpoint)),
    freeBytes: async () => freeBytes,
    checksumOf: async (bytes) => checksumOf(bytes),
    deflate: async (bytes) => bytes,
    inflate: async (bytes) => bytes,
  };
}

function renderOn(disk, { scene = SCENE, ...limits } = {}) {
  const { settings } = scene.document;
  const messages = [];
  const checkpoints = new Checkpoints(storeOn(disk, limits), {
    scene,
    format: "bytes",
    backend: "cpu",
    frames: range(0, settings.duration),
    fileHashes: () => [],
    onNote: (message) => messages.push(message),
    onWriteFailed: ({ message }) => messages.push(message),
  });
  const checkpointsWith = (clock) => rowCheckpoints(checkpoints, settings, true, clock);
  return { messages, ...render({ scene, cpu: SLOW_CPU, checkpointsWith }) };
}

/** Gives how many pixels it traced. */
async function interruptAfter(ms, disk) {
  const { world, stream, seen } = renderOn(disk);
  for (const index of range(0, stream.count)) stream.rgba(index).catch(() => {});
  await world.clock.advance(ms);
  stream.close();
  return seen.traced;
}

test("whenever it is interrupted, the frames come out right and little is traced twice", async () => {
  const property = fc.asyncProperty(fc.array(fc.integer({ min: 0, max: 25_000 }), { maxLength: 3 }), async (stops) => {
    const disk = new Map();
    let traced = 0;
    for (const ms of stops) traced += await interruptAfter(ms, disk);
    const { wrongFrames, seen, pixels } = renderOn(disk);
    expect(await wrongFrames()).toEqual([]);
    expect(seen.traced + seen.resumed).toBe(pixels);
    expect(traced + seen.traced - pixels).toBeLessThanOrEqual((stops.length * pixels) / 10);
  });
  await fc.assert(property, { seed: 3, numRuns: 20 });
});

test("damaged rows are traced again, and the others are not", async () => {
  const disk = new Map();
  await interruptAfter(60_000, disk);
  const [damaged] = disk.values();
  damaged[0] ^= 1;
  const { wrongFrames, seen } = renderOn(disk);
  expect([await wrongFrames(), seen.traced]).toEqual([[], damaged.length / 4]);
});

test("rows of another scene are not used", async () => {
  const disk = new Map();
  await interruptAfter(60_000, disk);
  const { wrongFrames, seen, messages } = renderOn(disk, { scene: ballScene({ duration: 3, seed: 9 }) });
  expect([await wrongFrames(), seen.resumed, messages]).toEqual([[], 0, [expect.stringMatching(/starts afresh/)]]);
});

test("rows leave most of the disk for the output", async () => {
  const disk = new Map();
  expect(await renderOn(disk, { freeBytes: 150_000 }).wrongFrames()).toEqual([]);
  const kept = [...disk.values()].reduce((sum, bytes) => sum + bytes.length, 0);
  expect(kept).toBeGreaterThan(25_000);
  expect(kept).toBeLessThanOrEqual(50_000);
});

test("a full disk is reported once, and the render goes on", async () => {
  const { wrongFrames, messages } = renderOn(new Map(), { isFull: true });
  expect([await wrongFrames(), messages]).toEqual([[], ["full"]]);
});
