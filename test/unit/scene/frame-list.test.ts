import fc from "fast-check";
import { expect, test } from "vitest";
import { formatFrameList, parseFrameList, selectFrames } from "../../../src/scene/index.ts";

const select = (text, count = 100) => selectFrames(parseFrameList(text), count);

test("a list selects each frame once, in the order given, however it is spaced", () => {
  expect(select("60-99:20, 0 - 2 ,1,80")).toEqual([60, 80, 0, 1, 2]);
  expect(select("0-109:10", 101)).toHaveLength(11);
  expect(() => select("90-100")).toThrow("There is no frame 100: the scene has frames 0 to 99.");
  expect(() => select("5-2")).toThrow("from low to high");
});

test("any frames can be written as a list and read back", () => {
  expect(formatFrameList([0, 1, 2, 3, 10, 20, 30, 35, 50, 51])).toBe("0-3,10-30:10,35,50-51");
  const frames = fc.uniqueArray(fc.nat(12), { minLength: 1 });
  fc.assert(
    fc.property(frames, (chosen) => void expect(select(formatFrameList(chosen))).toEqual(chosen)),
    { seed: 1 },
  );
});
