// A mesh file is 32-bit little-endian words: a header, then each array that the header announces, in the order below.
//
//   "TFMS", version, triangles, vertices, attribute bits, joints a vertex, morph targets, attribute bits of a target
//
// Version 2 goes on with a count of named attributes, and for each its width, its name's length in bytes, that name in
// UTF-8 padded to whole words, and its values. Version 3 then has its place in `CAPSULE_FORMS`, and a radius for each
// vertex. A mesh is written as the lowest version that can hold it.
import { LIMITS } from "../limits.ts";
import { joinWords, textOf, wordReader, wordsOfText } from "./words.ts";

/** Floats per vertex. A tangent's fourth is its handedness. Colours are linear, with alpha. */
const WIDTHS = { positions: 3, normals: 3, tangents: 4, uv0: 2, uv1: 2, colors: 4 };
const TARGET_WIDTHS = { positions: 3, normals: 3, tangents: 3 };

type Arrays<Widths> = Partial<Record<keyof Widths, Float32Array>>;

/** One to four numbers for each vertex, which shader graphs read. A deformation does not change them. */
export interface NamedAttribute {
  name: string;
  width: number;
  values: Float32Array;
}

/** A ribbon is a strand that is flat and faces each ray. */
export const CAPSULE_FORMS = ["ribbons", "tubes", "spheres"] as const;
export type CapsuleForm = (typeof CAPSULE_FORMS)[number];

export interface Mesh extends Arrays<typeof WIDTHS> {
  /** Three to a triangle, anticlockwise from its front. */
  indices: Uint32Array;
  positions: Float32Array;
  /** The same number of each for every vertex. Weights need not add up to 1. */
  skin?: { joints: Uint32Array; weights: Float32Array };
  /** Morph targets, as offsets from the base mesh. All have the same attributes. */
  targets?: Arrays<typeof TARGET_WIDTHS>[];
  attributes?: NamedAttribute[];
  /** With this it is hair or a point cloud, and each triangle stands for a capsule between its first two corners. */
  capsules?: { form: CapsuleForm; radii: Float32Array };
}

/** Of one mesh, or of one object. */
export const MAX_ATTRIBUTES = 64;

const MAGIC = 0x534d_4654;
const HEADER_WORDS = 8;

const present = <Widths extends object>(widths: Widths, arrays: Arrays<Widths> = {}): (Float32Array | undefined)[] =>
  (Object.keys(widths) as (keyof Widths)[]).map((name) => arrays[name]);
const bitsOf = (arrays: unknown[]): number =>
  arrays.reduce<number>((bits, array, at) => bits | (array ? 1 << at : 0), 0);

const wordsOfAttribute = ({ name, width, values }: NamedAttribute): (Uint32Array | Float32Array)[] => [
  Uint32Array.of(width),
  ...wordsOfText(name),
  values,
];

function readAttributes(take: ReturnType<typeof wordReader>, vertices: number): NamedAttribute[] {
  const [count] = take(Uint32Array, 1);
  if (count > MAX_ATTRIBUTES) throw new Error(`the mesh is past the limit of ${MAX_ATTRIBUTES} attributes`);
  return Array.from({ length: count }, () => {
    const [width] = take(Uint32Array, 1);
    if (width < 1 || width > 4) throw new Error("an attribute must have one to four numbers for each vertex");
    const name = textOf(take, "an attribute's name");
    return { name, width, values: take(Float32Array, vertices * width) };
  });
}

export function encodeMesh(mesh: Mesh): Uint8Array<ArrayBuffer> {
  const { indices, skin, targets = [], attributes = [], capsules } = mesh;
  const vertices = mesh.positions.length / 3;
  const own = present(WIDTHS, mesh);
  const ofTargets = targets.map((target) => present(TARGET_WIDTHS, target));
  const counts = [indices.length / 3, vertices, bitsOf(own), skin ? skin.joints.length / vertices : 0, targets.length];
  const version = capsules ? 3 : attributes.length > 0 ? 2 : 1;
  const header = Uint32Array.of(MAGIC, version, ...counts, bitsOf(ofTargets[0] ?? []));
  const arrays = [header, indices, ...own, skin?.joints, skin?.weights, ...ofTargets.flat()].filter((array) => !!array);
  if (version > 1) arrays.push(Uint32Array.of(attributes.length), ...attributes.flatMap(wordsOfAttribute));
  if (capsules) arrays.push(Uint32Array.of(CAPSULE_FORMS.indexOf(capsules.form)), capsules.radii);
  return joinWords(arrays);
}

/** A view of the file's bytes. It validates only the header. */
export function viewMesh(file: Uint8Array): Mesh {
  const take = wordReader(file, "mesh");
  const [magic, version, triangles, vertices, bits, influences, targets, targetBits] = take(Uint32Array, HEADER_WORDS);
  if (magic !== MAGIC || ![1, 2, 3].includes(version) || !(bits & 1))
    throw new Error("not a Tabfarm mesh of version 1, 2 or 3");
  const counts = { triangles, vertices, jointsPerVertex: influences, morphTargets: targets };
  for (const [name, count] of Object.entries(counts) as [keyof typeof counts, number][]) {
    if (count > LIMITS[name]) throw new Error(`the mesh is past the limit of ${LIMITS[name]} ${name}`);
  }
  const arrays = <Widths extends Record<string, number>>(widths: Widths, announced: number): Arrays<Widths> =>
    Object.fromEntries(
      Object.entries(widths)
        .filter((_, place) => announced & (1 << place))
        .map(([name, width]) => [name, take(Float32Array, vertices * width)]),
    ) as Arrays<Widths>;
  const mesh = { indices: take(Uint32Array, triangles * 3), ...arrays(WIDTHS, bits) } as Mesh;
  if (influences > 0) {
    mesh.skin = {
      joints: take(Uint32Array, vertices * influences),
      weights: take(Float32Array, vertices * influences),
    };
  }
  if (targets > 0) mesh.targets = Array.from({ length: targets }, () => arrays(TARGET_WIDTHS, targetBits));
  if (version > 1) mesh.attributes = readAttributes(take, vertices);
  if (version > 2) {
    const form = CAPSULE_FORMS.at(take(Uint32Array, 1)[0]);
    if (!form || mesh.normals) throw new Error("capsules must be ribbons, tubes or spheres, and have no normals");
    mesh.capsules = { form, radii: take(Float32Array, vertices) };
  }
  return mesh;
}

/** Like `viewMesh`, but it also validates the indices, positions, radii and named attributes. */
export function decodeMesh(file: Uint8Array): Mesh {
  const mesh = viewMesh(file);
  const { indices, positions } = mesh;
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] * 3 >= positions.length) throw new Error("a triangle names a vertex that the mesh lacks");
  }
  for (let at = 0; at < positions.length; at++) {
    if (!Number.isFinite(positions[at])) throw new Error("a vertex's position is not a finite number");
  }
  if (mesh.capsules?.radii.some((radius) => !(radius >= 0 && radius < Infinity)))
    throw new Error("a radius is not a finite number of 0 or more");
  for (const { name, values } of mesh.attributes ?? []) {
    if (!values.every(Number.isFinite))
      throw new Error(`the attribute ${JSON.stringify(name)} is not all finite numbers`);
  }
  return mesh;
}
