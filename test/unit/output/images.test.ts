import { Readable } from "node:stream";
import fc from "fast-check";
import { unzipSync } from "fflate";
import { encode as otherJpeg } from "jpeg-js";
import { expect, test } from "vitest";
import { frameOf, inOrder, opaqueOf, range } from "../../../src/output/frames.ts";
import { encodeJpeg } from "../../../src/output/jpeg.ts";
import { zipStream } from "../../../src/output/zip.ts";
import { encodePng } from "../../../src/output/png.ts";
import { decodeImage } from "../../../src/scene/images/index.ts";

const opaque = (bytes) => bytes.map((byte, at) => (at % 4 === 3 ? 255 : byte));
const image = fc
  .tuple(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 5 }), fc.boolean())
  .chain(([width, height, isTransparent]) => {
    const length = width * height * 4;
    return fc
      .uint8Array({ minLength: length, maxLength: length })
      .map((bytes) => ({ width, height, isTransparent, rgba: isTransparent ? bytes : opaque(bytes) }));
  });

test("another decoder gets a PNG's pixels back", async () => {
  const roundTrip = async ({ isTransparent, ...original }) => {
    expect(await decodeImage(await encodePng({ ...original, isTransparent }))).toEqual(original);
  };
  await fc.assert(fc.asyncProperty(image, roundTrip), { seed: 3, numRuns: 30 });
});

test.each([100, 92, 30, 0])(
  "a JPEG of any noise, at quality %i, decodes as well as another encoder's",
  async (quality) => {
    const errorsOf = async (file, { rgba }) =>
      Array.from((await decodeImage(file)).rgba, (byte, at) => Math.abs(byte - rgba[at]));
    const squares = (errors) => errors.reduce((sum, error) => sum + error * error, 0);
    const roundTrip = async (frame) => {
      const shown = { ...frame, rgba: opaqueOf(frame) };
      const own = await errorsOf(encodeJpeg(frame, quality), shown);
      const other = await errorsOf(otherJpeg({ ...frame, data: shown.rgba }, quality || 1).data, shown);
      expect(own).toHaveLength(frame.rgba.length);
      if (frame.width > 100) expect(squares(own)).toBeLessThan(1.15 * squares(other));
    };
    await fc.assert(fc.asyncProperty(image, roundTrip), { seed: 3, numRuns: 15 });
  },
);

test("a JPEG holds the largest levels, long runs of zeros, and more tokens than it first has room for", async () => {
  const [width, height] = [256, 200];
  const shades = [
    (x) => 255 * ((x >> 3) & 1),
    (x, y) => 255 * ((x + y) & 1),
    (x, y) => (x * x * 31 + y * y * 17 + x * y) & 255,
  ];
  const rgba = opaque(
    new Uint8Array(4 * width * height).map((_, at) => {
      const [x, y] = [(at >> 2) % width, Math.floor(at / 4 / width)];
      return shades[Math.min(2, y >> 4)](x + 8 * (at & 3), y);
    }),
  );
  const decoded = await decodeImage(encodeJpeg({ width, height, rgba }, 100));
  expect(decoded).toMatchObject({ width, height });
  expect(decoded.rgba.every((byte, at) => Math.abs(byte - rgba[at]) <= 4)).toBe(true);
});

const source = { width: 1, height: 1, fps: 30, count: 3, rgba: async (index) => Uint8Array.of(index, 0, 0, 255) };

async function zipOf(frames) {
  const zip = zipStream(async (index) => encodePng(await frameOf(frames, index)), {
    numbers: [0, 1, 2],
    extension: "png",
  });
  return Buffer.concat(await Readable.fromWeb(zip).toArray());
}

test("a zip holds each frame under its number", async () => {
  const files = unzipSync(await zipOf(source));
  expect(Object.keys(files)).toEqual(["frame-0000.png", "frame-0001.png", "frame-0002.png"]);
  expect((await decodeImage(files["frame-0002.png"])).rgba[0]).toBe(2);
});

test("a frame that cannot be read fails the zip with its own cause", async () => {
  await expect(zipOf({ ...source, rgba: () => Promise.reject(new Error("tile lost")) })).rejects.toThrow("tile lost");
});

test("work runs only a fixed way ahead of its reader", async () => {
  let started = 0;
  const ahead = [];
  for await (const item of inOrder(range(0, 6), 3, async (item) => (started++, item))) ahead.push(started - item);
  expect(ahead).toEqual([3, 3, 3, 3, 2, 1]);
});
