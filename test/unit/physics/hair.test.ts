// Strands and points: their outlines, and the hair BSDFs.
import { describe, expect, test } from "vitest";
import { decodeMesh, encodeMesh } from "../../../src/scene/geometry/mesh.ts";
import { mean } from "../../support/light-pictures.ts";
import { seededRandom } from "../../support/meshes.ts";
import { channelOf, estimateOf, expectEstimate, pathTrace, rayTo } from "./support.ts";

/** Each strand is a list of x, y, z and radius. */
function meshOf(form, strands) {
  const points = strands.flat();
  const starts = points.flatMap((point, at) =>
    form === "spheres" || strands.every((each) => each.at(-1) !== point) ? at : [],
  );
  const step = form === "spheres" ? 0 : 1;
  return {
    positions: Float32Array.from(points.flatMap((point) => point.slice(0, 3))),
    indices: Uint32Array.from(starts.flatMap((start) => [start, start + step, start + step])),
    capsules: { form, radii: Float32Array.from(points, (point) => point[3]) },
  };
}

const surfaceOf = (node, more = {}) => ({ type: "graph", nodes: { node, ...more }, surface: "node" });
const FROM_FRONT = { type: "orthographic", size: 2, position: [0, 0, 5], target: [0, 0, 0] };
const ROD = [[[0, -2, 0, 0.25], [0, 0, 0, 0.25], [0, 2, 0, 0.25]]]; // prettier-ignore
const MOVING = { keyframes: [{ time: 0, value: 2 }, { time: 1, value: 3 }] }; // prettier-ignore

describe("outlines", () => {
  const covered = async (mesh, more = {}) => {
    const objects = [{ type: "mesh", file: "m", material: { type: "diffuse", color: 0 }, ...more }];
    return 1 - mean(channelOf(await pathTrace({ camera: FROM_FRONT, sky: 1, objects, files: { m: mesh } })));
  };

  test.each(["ribbons", "tubes"])("%s are as wide as their diameter, and taper", async (form) => {
    expect(await covered(meshOf(form, ROD))).toBeCloseTo(0.25, 2);
    expect(await covered(meshOf(form, [[[0.1, -1, 1, 0.4], [0.1, 1, -1, 0]]]))).toBeCloseTo(0.2, 1.7); // prettier-ignore
  });

  test("a sphere covers its disc", async () => {
    expect(await covered(meshOf("spheres", [[[0.2, 0, 0, 0.5]]]))).toBeCloseTo(Math.PI / 16, 2);
  });

  test("a scale widens them, whether they are copied, instanced or morphed", async () => {
    const mesh = meshOf("tubes", ROD);
    const morphing = {
      ...mesh,
      targets: [{ positions: new Float32Array(9).map((_, at) => Number(at % 3 === 0) * 0.1) }],
    };
    expect(await covered(mesh, { scale: 2 })).toBeCloseTo(0.5, 2);
    expect(await covered(mesh, { scale: MOVING })).toBeCloseTo(0.5, 2);
    const weights = { keyframes: [{ time: 0, value: [5] }, { time: 1, value: [0] }] }; // prettier-ignore
    expect(await covered(morphing, { scale: 2, weights })).toBeCloseTo(0.25, 2);
  });
});

test.each([
  ["tubes", [0.1, 0, 5], Math.sqrt(0.25 ** 2 - 0.1 ** 2)],
  ["tubes", [0.1, 4, 3], Math.sqrt(0.25 ** 2 - 0.1 ** 2)],
  ["ribbons", [0.1, 4, 3], 0],
])("%s seen from %j are hit at the right depth", async (form, from, depth) => {
  const nodes = { place: { type: "geometry" }, parts: { type: "separate-xyz", vector: "place.position" } };
  const material = surfaceOf(
    { type: "emission", strength: "ahead" },
    { ...nodes, ahead: { type: "math", operation: "subtract", value: 1, value2: "parts.y" } },
  );
  const camera = rayTo([0.1, 0, 0], [0, from[1], from[2]]);
  const picture = await pathTrace({
    camera: { ...camera, up: [1, 0, 0] },
    objects: [{ type: "mesh", file: "m", material }],
    files: { m: meshOf(form, ROD) },
  });
  expect(mean(channelOf(picture))).toBeCloseTo(1 + depth, 2);
});

describe.each(["ribbons", "tubes"])("a white furnace through a tangle of %s", (form) => {
  const random = seededRandom(5);
  const near = (part) => part + 0.6 * (random() - 0.5);
  const strands = Array.from({ length: 60 }, () => [-1, 0, 1].map((y) => [near(0), near(y), near(0), 0.015]));
  const furnace = async (node) => {
    const objects = [{ type: "mesh", file: "m", material: surfaceOf(node) }];
    const scene = { camera: { ...FROM_FRONT, size: 0.6 }, settings: { bounces: 64 }, objects };
    return estimateOf(channelOf(await pathTrace({ ...scene, sky: 1, files: { m: meshOf(form, strands) } })));
  };

  test.each([0.1, 0.5, 1])("stays white with Principled Hair of roughness %s", async (roughness) => {
    const clear = { parametrization: "absorption", absorptionCoefficient: [0, 0, 0] };
    expectEstimate(await furnace({ type: "hair-principled", ...clear, roughness, radialRoughness: roughness }), 1);
  });

  test("stays white when they are matte", async () => {
    expectEstimate(await furnace({ type: "diffuse", color: 1 }), 1);
  });
});

test.each([0.3, 0.8])("Principled Hair of roughness %s is lit as it is sampled", async (roughness) => {
  const material = surfaceOf({ type: "hair-principled", color: 0.5, roughness, radialRoughness: roughness, coat: 0.3 });
  const scene = {
    camera: rayTo([0.1, 0, 0], [0, 2, 5]),
    objects: [{ type: "mesh", file: "m", material }],
    files: { m: meshOf("tubes", ROD) },
  };
  // Only light sampling finds a lamp without `mis`, and only the BSDF finds a plain sky. This lamp is all around.
  const around = {
    type: "point-lamp",
    position: [0, 0, 0],
    radius: 50,
    softFalloff: false,
    intensity: 2500,
    mis: false,
  };
  const sampled = estimateOf(channelOf(await pathTrace({ ...scene, sky: 1 })));
  expectEstimate(
    estimateOf(channelOf(await pathTrace({ ...scene, settings: { samples: 4096 }, lights: [around] }))),
    sampled.value,
    0.01,
  );
});

test("a mesh file keeps its capsules, and refuses a radius below 0", () => {
  const mesh = meshOf("tubes", ROD);
  expect(decodeMesh(encodeMesh(mesh))).toEqual({ ...mesh, attributes: [] });
  mesh.capsules.radii[1] = -1;
  expect(() => decodeMesh(encodeMesh(mesh))).toThrow("a radius is not a finite number of 0 or more");
});
