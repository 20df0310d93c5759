import { expect, test } from "vitest";
import { dice } from "../../../worker/kernel/displacement/dice.ts";
import { longerThan } from "../../../worker/kernel/displacement/edge-lengths.ts";
import { mean } from "../../support/light-pictures.ts";
import { channelOf, pathTrace } from "../physics/support.ts";

const edgesOf = ({ indices }) => [...indices].map((from, at) => [from, indices[at % 3 === 2 ? at - 2 : at + 1]]);
const TETRAHEDRON = {
  positions: Float32Array.of(0, 0, 0, 4, 0, 0, 0, 1, 0, 0, 0, 2),
  indices: Uint32Array.of(0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3),
};

test("dicing unevenly leaves a closed mesh closed, with its winding and its attributes", () => {
  const attributes = [{ name: "x", width: 1, values: Float32Array.of(0, 4, 0, 0) }];
  const finerNearOrigin = (positions, from, to) =>
    longerThan(0.02 + 0.05 * (positions[from] + positions[to]))(positions, from, to);
  const diced = dice({ ...TETRAHEDRON, attributes }, finerNearOrigin, Infinity);
  const edges = new Set(edgesOf(diced).map(String));
  expect(diced.indices.length / 3).toBeGreaterThan(1000);
  expect(edges.size).toBe(diced.indices.length);
  expect(edgesOf(diced).filter(([from, to]) => !edges.has(`${to},${from}`))).toEqual([]);
  expect(edgesOf(diced).filter(([from, to]) => finerNearOrigin(diced.positions, 3 * from, 3 * to))).toEqual([]);
  expect(diced.attributes[0].values).toEqual(diced.positions.filter((_, at) => at % 3 === 0));
});

test("dicing stops short of its limit", () => {
  expect(dice(TETRAHEDRON, longerThan(1e-3), 1000).indices.length / 3).toBe(256);
});

/** The mean height of a square that a graph raises to a ridge, whose top is at 0.5. */
async function meanHeight(displacementMethod, dicing, more = {}) {
  const nodes = {
    place: { type: "texture-coordinate" },
    parts: { type: "separate-xyz", vector: "place.generated" },
    ridge: { type: "math", operation: "pingpong", value: "parts.x", value2: 0.5 },
    raised: { type: "displacement", height: "ridge", midlevel: 0 },
    hit: { type: "geometry" },
    height: { type: "separate-xyz", vector: "hit.position" },
  };
  const material = { type: "graph", nodes, surface: "height.z", displacement: "raised", displacementMethod };
  const camera = { type: "orthographic", size: 1, position: [0, 2, 0], target: [0, 0, 0], up: [0, 0, 1] };
  const objects = [{ type: "mesh", file: "square.mesh", material, dicing, ...more }];
  return mean(channelOf(await pathTrace({ camera, objects })));
}

test.each([
  ["displacement", { pixels: 1 }, 0.25],
  ["both", { length: 0.1 }, 0.25],
  ["both", undefined, 0],
  ["bump", { pixels: 1 }, 0],
])("the method %s with the dicing %j gives a mean height of %s", async (method, dicing, height) => {
  expect(await meanHeight(method, dicing)).toBeCloseTo(height, 2);
});

test("a displacement in object space scales with its object", async () => {
  expect(await meanHeight("displacement", {}, { scale: [1, 3, 1] })).toBeCloseTo(0.75, 2);
});
