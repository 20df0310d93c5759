import fc from "fast-check";
import { expect, test } from "vitest";
import { GPU_UNUSED_REASONS } from "../../src/farm/coordinator/worker-registry.ts";
import { render } from "./lone-render.ts";
import { LIES, paint } from "./machine.ts";
import { ballScene } from "./world.ts";

test("whatever the size and the tiles, each pixel is traced once", async () => {
  const side = (max) => fc.integer({ min: 1, max });
  const shape = fc.record({ width: side(70), height: side(70), denoise: fc.boolean(), samples: side(4096) });
  const property = fc.asyncProperty(shape, fc.option(fc.integer({ min: 3, max: 90 })), async (settings, tileSide) => {
    const scene = ballScene({ ...settings, integrator: "path", duration: 3 });
    const { world, seen, wrongFrames, pixels } = render({ scene, tileSide });
    expect(await wrongFrames()).toEqual([]);
    expect([world.tracedPixels, seen.traced]).toEqual([pixels, pixels]);
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});

test("only the frames that are asked for are traced, and one may be asked for again while it is open", async () => {
  const { world, wrongFrames } = render();
  expect(await wrongFrames([3, 9, 3])).toEqual([]);
  expect(world.tracedPixels).toBe(3 * 150 * 100);
});

test("the threads are kept busy from the first frame to the last", async () => {
  const { world, wrongFrames, pixels } = render();
  await wrongFrames();
  expect(pixels / (2 * 5) / world.clock.nowMs()).toBeGreaterThan(0.99);
});

test("rows that an earlier run saved are not traced again", async () => {
  const scene = ballScene({ duration: 2 });
  const band = (frame, y, height) => {
    const region = { x: 0, y, width: 150, height };
    return { region, pixels: paint(scene, frame, region) };
  };
  const bands = (frame) => (frame === 0 ? [band(0, 0, 100)] : [band(1, 0, 20), band(1, 10, 22), band(1, 96, 4)]);
  const { world, seen, wrongFrames } = render({ scene, bands });
  expect(await wrongFrames()).toEqual([]);
  expect([seen.resumed, world.tracedPixels]).toEqual([150 * 136, 150 * 64]);
});

test("a GPU that draws as the CPU does takes its share, and its checks end", async () => {
  const { engine, world, wrongFrames, pixels } = render({ scene: ballScene({ duration: 200 }), gpu: {} });
  expect(await wrongFrames()).toEqual([]);
  expect(pixels / (2 * 5 + 3 * 30) / world.clock.nowMs()).toBeGreaterThan(0.85);
  expect(engine.registry.statuses[1].passes).toBeLessThan(6);
});

test.each(Object.keys(LIES).flatMap((lie) => ["auto", "gpu"].map((backend) => [lie, backend])))(
  "a GPU that sends %s under --backend %s is dropped, and none of its pixels is written or saved",
  async (lie, backend) => {
    const { seen, rightFrame, wrongFrames, pixels } = render({ gpu: { lie }, backend });
    expect(await wrongFrames()).toEqual([]);
    expect([seen.notes, seen.traced]).toEqual([[GPU_UNUSED_REASONS.caught], pixels]);
    for (const { index, region, pixels: saved } of seen.checkpointed) {
      const at = 4 * (region.y * 150 + region.x);
      expect(saved.slice(at, at + 4)).toEqual(rightFrame(index).slice(at, at + 4));
    }
  },
);

const failingAfter = (calls) => (trace) => (frame, region) =>
  --calls < 0 ? Promise.reject(new Error("It broke.")) : trace(frame, region);

test("the CPU takes over from a GPU that fails in mid-job", async () => {
  const { seen, wrongFrames } = render({ gpu: { wrap: failingAfter(40) }, backend: "gpu" });
  expect([await wrongFrames(), seen.notes]).toEqual([[], ["It broke."]]);
});

test("a CPU that fails ends the render with the cause", async () => {
  await expect(render({ cpu: { wrap: failingAfter(10) } }).wrongFrames()).rejects.toThrow("It broke.");
});

test("a frame that a GPU traced in one piece has a buffer of its own", async () => {
  const inLargerMessage = (trace) => async (frame, region) => {
    const { tile, traceMs } = await trace(frame, region);
    return { tile: Uint8Array.of(0, 0, 0, 0, ...tile).subarray(4), traceMs };
  };
  const scene = ballScene({ width: 2, height: 1, duration: 1 });
  const { world, stream, rightFrame } = render({ scene, gpu: { wrap: inLargerMessage }, backend: "gpu" });
  expect(new Uint8Array((await world.settle(stream.rgba(0))).buffer)).toEqual(rightFrame(0));
});
