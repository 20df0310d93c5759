// Small glTF models, made of quads, boxes and balls.
import { ballMesh } from "./meshes.ts";
import { rowsOf } from "./models.ts";

/** It faces +Z. */
export const quad = (half = 1, [x, y, z] = [0, 0, 0]) => ({
  points: [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([i, j]) => [x + i * half, y + j * half, z]), // prettier-ignore
  indices: [0, 1, 2, 0, 2, 3],
});

export function ball(radius = 1, centre = [0, 0, 0]) {
  const { positions, indices } = ballMesh(24, 12);
  const points = rowsOf(positions).map((point) => point.map((part, axis) => centre[axis] + part * radius));
  return { points, indices: [...indices] };
}

/** Its faces run the other way round, from other corners, so that no rounding is shared with the original. */
export const reversed = ({ points, indices }) => ({ points, indices: indices.toReversed() });

/** The six sides of a box, each by itself. */
export const sides = (half = 1) =>
  [0, 1, 2].flatMap((turn) =>
    [1, -1].map((sign) => {
      const { points, indices } = quad(half, [0, 0, sign * half]);
      const side = { points: points.map((point) => point.map((_, axis) => point[(axis + turn) % 3])), indices };
      return sign > 0 ? side : reversed(side);
    }),
  );

export const merged = (shapes) =>
  shapes.reduce((all, { points, indices }) => ({
    points: [...all.points, ...points],
    indices: [...all.indices, ...indices.map((index) => index + all.points.length)],
  }));

/** Matte and single-sided. A fourth number is its opacity. */
export const paint = ([red, green, blue, alpha], { extensions, ...more } = {}) => ({
  pbrMetallicRoughness: { baseColorFactor: [red, green, blue, alpha ?? 1], metallicFactor: 0 },
  ...(alpha !== undefined && { alphaMode: "BLEND" }),
  extensions: { KHR_materials_specular: { specularFactor: 0 }, ...extensions },
  ...more,
});

export const emitter = (emissiveStrength) =>
  paint([0, 0, 0], {
    emissiveFactor: [1, 1, 1],
    extensions: { KHR_materials_emissive_strength: { emissiveStrength } },
  });

/** Each part is a shape, a material and perhaps more of its node. All hang under `root`, as do the camera and the lamps. */
export const modelOf =
  (parts, { root = {}, camera, lamps = [] } = {}) =>
  ({ data }) => {
    const children = [
      ...parts.map(([, , node], mesh) => ({ mesh, ...node })),
      ...(camera ? [{ camera: 0, ...camera }] : []),
      ...lamps.map(({ node }, light) => ({ extensions: { KHR_lights_punctual: { light } }, ...node })),
    ];
    return {
      materials: parts.map(([, material]) => material),
      meshes: parts.map(([{ points, indices }], material) => ({
        primitives: [{ attributes: { POSITION: data(points) }, indices: data(indices, Uint32Array), material }],
      })),
      cameras: [{ type: "perspective", perspective: { yfov: 0.3, znear: 0.01 } }],
      extensions: { KHR_lights_punctual: { lights: lamps.map(({ light }) => light) } },
      nodes: [...children, { ...root, children: children.map((_, index) => index) }],
    };
  };
