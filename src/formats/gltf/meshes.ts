// Turns a glTF primitive into a mesh file.
import { MAX_ATTRIBUTES, type CapsuleForm, type Mesh } from "../../scene/geometry/mesh.ts";
import { MAX_NAME_BYTES } from "../../scene/geometry/words.ts";
import { LIMITS } from "../../scene/index.ts";
import { pastLimit } from "../limits.ts";
import { areFinite, pickRows } from "../model/vertices.ts";
import type { Accessors } from "./accessors.ts";
import { MODES } from "./extents.ts";
import type { GltfFile } from "./file.ts";
import type { Primitive } from "./schema/index.ts";

/** The attributes that one use of a primitive needs. The rest are dropped, since every worker holds every mesh. */
export interface MeshNeeds {
  /** The TEXCOORD sets that become the mesh's first and second. */
  uvSets: number[];
  tangents: boolean;
  targets: boolean;
  /** The number of joints in the skin, if there is one. */
  joints?: number;
  /** What the add-on's lines or points are drawn as. */
  form?: CapsuleForm;
}

const JOINTS_PER_SET = 4;
const RADIUS = "_mesh.radius";

/** A capsule is stored as a triangle whose last two corners are the same. */
function capsuleList(corners: Uint32Array, mode: number): Uint32Array {
  const ends = mode === MODES.lines ? 2 : 1;
  const indices = new Uint32Array(Math.floor(corners.length / ends) * 3);
  return indices.map((_, at) => corners[Math.floor(at / 3) * ends + Math.min(ends - 1, at % 3)]);
}

function triangleList(corners: Uint32Array, mode: number): Uint32Array {
  if (mode === MODES.triangles) return corners;
  if (mode < MODES.triangles) return capsuleList(corners, mode);
  const indices = new Uint32Array(Math.max(0, corners.length - 2) * 3);
  for (let at = 0; at * 3 < indices.length; at++) {
    // Every other triangle of a strip is flipped, so that all have the same winding.
    const flip = mode === MODES.strip ? at & 1 : 0;
    indices[at * 3] = corners[mode === MODES.fan ? 0 : at];
    indices[at * 3 + 1] = corners[at + 1 + flip];
    indices[at * 3 + 2] = corners[at + 2 - flip];
  }
  return indices;
}

/** Primitives often share one long list of vertices. `order` names those that this one uses, unless it uses all. */
function compacted(indices: Uint32Array, count: number): { indices: Uint32Array; order?: Uint32Array } {
  const remap = new Uint32Array(count);
  const order = new Uint32Array(Math.min(count, indices.length));
  let used = 0;
  for (let at = 0; at < indices.length; at++) {
    if (remap[indices[at]] > 0) continue;
    order[used] = indices[at];
    remap[indices[at]] = ++used;
  }
  return used === count
    ? { indices }
    : { indices: indices.map((index) => remap[index] - 1), order: order.subarray(0, used) };
}

/** Interleaves several sets of four joints or weights per vertex. */
function interleaved<Out extends Float32Array | Uint32Array>(sets: Out[], Type: new (length: number) => Out): Out {
  if (sets.length === 1) return sets[0];
  const all = new Type(sets[0].length * sets.length);
  sets.forEach((set, place) => {
    for (let at = 0; at < set.length; at++) all[(at & ~3) * sets.length + place * JOINTS_PER_SET + (at & 3)] = set[at];
  });
  return all;
}

class PrimitiveReader {
  private readonly count: number;
  private readonly kept: ReturnType<typeof compacted>;

  constructor(
    private readonly primitive: Primitive,
    private readonly accessors: Accessors,
    private readonly error: (cause: string) => Error,
  ) {
    accessors.expect(primitive.attributes.POSITION, "POSITION", ["VEC3"]);
    this.count = accessors.countOf(primitive.attributes.POSITION);
    this.kept = compacted(this.triangles(), this.count);
  }

  get vertexCount(): number {
    return this.kept.order?.length ?? this.count;
  }

  mesh(needs: MeshNeeds, isFromAddOn: boolean): Mesh {
    const positions = this.floats("POSITION", "VEC3")!;
    if (!areFinite(positions)) throw this.error("has a POSITION that is not a finite number");
    const normals = this.floats("NORMAL", "VEC3");
    const tangents = normals && needs.tangents ? this.floats("TANGENT", "VEC4") : undefined;
    const [uv0, uv1] = needs.uvSets.map((set) => this.floats(`TEXCOORD_${set}`, "VEC2"));
    const mesh = { indices: this.kept.indices, positions, normals, tangents, uv0, uv1, colors: this.colors() };
    const skin = needs.joints === undefined ? undefined : this.skin(needs.joints);
    const attributes = isFromAddOn ? this.namedAttributes() : undefined;
    const capsules = needs.form && { form: needs.form, radii: this.radii() };
    return { ...mesh, skin, attributes, capsules, targets: needs.targets ? this.targets(mesh) : undefined };
  }

  /** The add-on writes those that the material reads, and glTF wants an underscore before each name. */
  private namedAttributes(): Mesh["attributes"] {
    const keys = Object.keys(this.primitive.attributes).filter((key) => key.startsWith("_") && key !== RADIUS);
    if (keys.length > MAX_ATTRIBUTES) throw this.error(pastLimit(keys.length, MAX_ATTRIBUTES, "attributes"));
    return keys.map((key) => {
      const name = key.slice(1);
      const { length } = new TextEncoder().encode(name);
      if (length > MAX_NAME_BYTES) throw this.error(pastLimit(length, MAX_NAME_BYTES, "bytes in an attribute's name"));
      const index = this.primitive.attributes[key];
      this.accessors.expect(index, key, ["SCALAR", "VEC2", "VEC3", "VEC4"], this.count);
      return {
        name,
        width: this.accessors.widthOf(index),
        values: this.picked(this.accessors.finite(index), Float32Array),
      };
    });
  }

  private radii(): Float32Array {
    const radii = this.floats(RADIUS, "SCALAR");
    if (!radii?.every((radius) => radius >= 0 && radius < Infinity)) throw this.error(`needs a ${RADIUS} of 0 or more`);
    return radii;
  }

  private triangles(): Uint32Array {
    const { accessors, count, primitive } = this;
    const { indices, extensions } = primitive;
    if (indices !== undefined) accessors.expect(indices, "indices", ["SCALAR"]);
    const corners = indices === undefined ? new Uint32Array(count).map((_, at) => at) : accessors.integers(indices);
    for (let at = 0; at < corners.length; at++) {
      if (corners[at] >= count) throw this.error(`has the index ${corners[at]}, but only ${count} vertices`);
    }
    // Draco gives plain triangles, whatever went in.
    const triangles = triangleList(corners, extensions.KHR_draco_mesh_compression ? MODES.triangles : primitive.mode);
    if (triangles.length % 3 !== 0)
      throw this.error(`has ${triangles.length} corners, which do not make whole triangles`);
    return triangles;
  }

  private floats(
    name: string,
    type: "SCALAR" | "VEC2" | "VEC3" | "VEC4",
    attributes = this.primitive.attributes,
  ): Float32Array | undefined {
    const index = attributes[name];
    if (index === undefined) return undefined;
    this.accessors.expect(index, name, [type], this.count);
    return this.picked(this.accessors.floats(index), Float32Array);
  }

  private picked<Out extends Float32Array | Uint32Array>(values: Out, Type: new (length: number) => Out): Out {
    return this.kept.order ? pickRows(values, values.length / this.count, this.kept.order, Type) : values;
  }

  /** White changes nothing, and Blender writes it often. */
  private colors(): Float32Array | undefined {
    const index = this.primitive.attributes.COLOR_0;
    if (index === undefined) return undefined;
    const width = this.accessors.widthOf(index) === 3 ? 3 : 4;
    const given = this.floats("COLOR_0", `VEC${width}`)!;
    const colors = new Float32Array(this.vertexCount * 4).fill(1);
    for (let vertex = 0; vertex < this.vertexCount; vertex++) {
      for (let part = 0; part < width; part++) {
        const value = given[vertex * width + part];
        colors[vertex * 4 + part] = value > 0 ? Math.min(value, 1) : 0;
      }
    }
    return colors.some((value) => value !== 1) ? colors : undefined;
  }

  private skin(jointCount: number): Mesh["skin"] {
    const { attributes } = this.primitive;
    const jointSets: Uint32Array[] = [];
    const weightSets: Float32Array[] = [];
    for (let set = 0; `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
      const influences = (set + 1) * JOINTS_PER_SET;
      if (influences > LIMITS.jointsPerVertex)
        throw this.error(pastLimit(influences, LIMITS.jointsPerVertex, "joints a vertex"));
      const index = attributes[`JOINTS_${set}`];
      this.accessors.expect(index, `JOINTS_${set}`, ["VEC4"], this.count);
      jointSets.push(this.picked(this.accessors.integers(index), Uint32Array));
      weightSets.push(this.floats(`WEIGHTS_${set}`, "VEC4")!);
    }
    const joints = interleaved(jointSets, Uint32Array);
    const weights = interleaved(weightSets, Float32Array);
    if (!areFinite(weights)) throw this.error("has a joint's weight that is not a finite number");
    const lost = joints.find((joint, at) => joint >= jointCount && weights[at] > 0);
    if (lost !== undefined) throw this.error(`follows the joint ${lost}, but its skin has only ${jointCount}`);
    return { joints, weights };
  }

  private targets(mesh: Mesh): Mesh["targets"] {
    const { targets } = this.primitive;
    const zeros = new Float32Array(this.vertexCount * 3);
    const offsetsOf = (name: string, base?: Float32Array): Float32Array[] =>
      base && targets.some((target) => name in target)
        ? targets.map((target) => this.floats(name, "VEC3", target) ?? zeros)
        : [];
    const positions = offsetsOf("POSITION", mesh.positions);
    if (!positions.every(areFinite)) throw this.error("has a morph target that is not all finite numbers");
    const normals = offsetsOf("NORMAL", mesh.normals);
    const tangents = offsetsOf("TANGENT", mesh.tangents);
    return targets.map((_, at) => ({ positions: positions[at], normals: normals[at], tangents: tangents[at] }));
  }
}

export const isSkinned = ({ attributes }: Primitive): boolean => "JOINTS_0" in attributes && "WEIGHTS_0" in attributes;

/** Returns the name of a primitive's mesh file, or nothing if it has no triangles. Equal uses are built once. */
export type MeshLoader = (mesh: number, primitive: number, needs: MeshNeeds) => string | undefined;

export function meshLoader(file: GltfFile, accessors: Accessors): MeshLoader {
  const names = new Map<string, string | undefined>();
  const { assets } = file.context;
  function build(primitive: Primitive, needs: MeshNeeds, error: (cause: string) => Error): string | undefined {
    const isDrawn = needs.form ? primitive.mode <= MODES.lines : primitive.mode >= MODES.triangles;
    if (!isDrawn) return void file.warn("its points and lines are not drawn");
    if (primitive.attributes.POSITION === undefined) return undefined;
    const reader = new PrimitiveReader(primitive, accessors, error);
    if (reader.vertexCount === 0) return undefined;
    // Targets may all name one accessor, so the file's size does not bound theirs.
    assets.checkRoomFor(needs.targets ? primitive.targets.length * reader.vertexCount * 9 * 4 : 0);
    return assets.addMesh(reader.mesh(needs, (file.json.extras.tabfarm?.version ?? 0) > 1));
  }
  return (mesh, index, needs) => {
    const primitive = file.json.meshes[mesh].primitives[index];
    const key = JSON.stringify([{ ...primitive, material: undefined }, needs]);
    const error = (cause: string): Error => file.error(["meshes", mesh, "primitives", index], cause);
    if (!names.has(key)) names.set(key, build(primitive, needs, error));
    return names.get(key);
  };
}
