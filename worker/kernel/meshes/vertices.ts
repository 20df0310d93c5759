// A stored vertex is its position and a packed normal or a radius, then whichever other attributes its mesh has.
import type { Vertices } from "../../../src/scene/geometry/deform.ts";
import type { Mesh } from "../../../src/scene/geometry/mesh.ts";
import { RADIUS_AT } from "../../accel/capsules.ts";
import { abs, add, floatsIn, lt, max, mul, neg, select, sub, uint, type Uint, type Vec3 } from "../../lanes/index.ts";

export const ATTRIBUTES = ["uv0", "uv1", "colors", "tangents"] as const;
export type Attribute = (typeof ATTRIBUTES)[number];

const WIDTHS: Record<Attribute, number> = { uv0: 2, uv1: 2, colors: 4, tangents: 4 };
export const NORMAL_AT = 3;
/** No packed normal has this value. */
export const NO_NORMAL = 0;
const HALF_RANGE = 32_767;

interface VertexLayout {
  stride: number;
  /** A byte for each of `ATTRIBUTES`: its word in the vertex, or 0 if there is none. */
  offsets: number;
  named: Map<string, { offset: number; width: number }>;
}

export function layoutOf(mesh: Mesh): VertexLayout {
  let stride = 4;
  let offsets = 0;
  ATTRIBUTES.forEach((name, place) => {
    if (!mesh[name]) return;
    offsets |= stride << (8 * place);
    stride += WIDTHS[name];
  });
  const named: VertexLayout["named"] = new Map();
  for (const { name, width } of mesh.attributes ?? []) {
    named.set(name, { offset: stride, width });
    stride += width;
  }
  return { stride, offsets, named };
}

export const offsetIn = (offsets: Uint, name: Attribute): Uint =>
  uint.and(uint.shiftRight(offsets, 8 * ATTRIBUTES.indexOf(name)), 0xff);

/** Octahedral encoding, with 16 bits for each coordinate. */
function packNormal(x: number, y: number, z: number): number {
  const size = Math.abs(x) + Math.abs(y) + Math.abs(z);
  if (!(size > 0 && size < Infinity)) return NO_NORMAL;
  const fold = Math.max(0, -z);
  const across = Math.round(((x < 0 ? x - fold : x + fold) / size + 1) * HALF_RANGE) + 1;
  const down = Math.round(((y < 0 ? y - fold : y + fold) / size + 1) * HALF_RANGE) + 1;
  return across | (down << 16);
}

/** The result is not normalised. */
export function unpackNormal(word: Uint): Vec3 {
  const halves = [uint.and(word, 0xffff), uint.shiftRight(word, 16)];
  const flat = halves.map((half) => mul(sub(uint.toFloat(half), HALF_RANGE + 1), 1 / HALF_RANGE));
  const z = sub(1, add(abs(flat[0]), abs(flat[1])));
  const fold = max(0, neg(z));
  const [x, y] = flat.map((part) => add(part, select(lt(part, 0), fold, neg(fold))));
  return [x, y, z];
}

/** `posed` takes the place of the mesh's own positions, normals and tangents. */
export function writeVertices(words: Uint32Array, start: number, mesh: Mesh, posed: Vertices): void {
  const floats = floatsIn(words);
  const { stride, offsets, named } = layoutOf(mesh);
  const { positions, normals, radii } = posed;
  function copy(source: Float32Array, width: number, offset: number): void {
    for (let from = 0, to = start + offset; from < source.length; from += width, to += stride) {
      for (let part = 0; part < width; part++) floats[to + part] = source[from + part];
    }
  }
  copy(positions, 3, 0);
  for (let from = 0, to = start + NORMAL_AT; from < positions.length; from += 3, to += stride) {
    words[to] = normals ? packNormal(normals[from], normals[from + 1], normals[from + 2]) : NO_NORMAL;
  }
  if (radii) copy(radii, 1, RADIUS_AT);
  for (const name of ATTRIBUTES) {
    const source = name === "tangents" ? posed.tangents : mesh[name];
    if (source) copy(source, WIDTHS[name], offsetIn(offsets, name) as number);
  }
  for (const { name, width, values } of mesh.attributes ?? []) {
    // Of two attributes with one name, the later is kept.
    const place = named.get(name)!;
    if (place.width === width) copy(values, width, place.offset);
  }
}
