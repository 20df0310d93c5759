// What graphs know of each object. Objects are numbered as primitives are: shapes, then placed meshes, then drawings.
// A table is made when a node first reads it, so a scene pays only for what its graphs use.
import { inverseRows, type Affine } from "../../../../src/scene/affine.ts";
import type { PlacedDrawing, PlacedMesh, PlacedShape } from "../../../../src/scene/flatten.ts";
import type { Mesh } from "../../../../src/scene/geometry/mesh.ts";
import { minus, plus, times, type Vector } from "../../../../src/scene/maths.ts";
import { add, mul, select, uint, vec3, type Float, type Vec3 } from "../../../lanes/index.ts";
import type { Geometry } from "../../aggregates/geometry.ts";
import type { AttributeValue, Space } from "../../base/graph-point.ts";
import type { SurfaceInteraction } from "../../base/interaction.ts";
import type { PosedScene } from "../../data/posed-scene.ts";
import type { SceneData } from "../../data/scene-data.ts";
import type { Entry, Fields, Row, Table } from "../../data/table.ts";
import { memoized } from "../../data/tagged-table.ts";
import type { MeshOf } from "../../meshes/batches.ts";
import { invertible } from "../../meshes/instances.ts";
import { layoutOf } from "../../meshes/vertices.ts";
import { SHAPES } from "../../shapes/index.ts";
import { basisOf, pointFromWorld } from "../spaces.ts";
import { hashWords } from "../textures/hash.ts";
import { attributeOf, OF_OBJECT } from "./attributes.ts";

export type Placed = PlacedShape | PlacedMesh | PlacedDrawing;
type Box = Record<"center" | "half", Vector>;

export const objectsOf = ({ shapes, meshes, drawings }: PosedScene): Placed[] => [...shapes, ...meshes, ...drawings];

const isLamp = ({ material }: Placed): boolean => !!material && "isAreaLight" in material;

/** Unlike `toGraphSpace`, this keeps 64 bits. */
const zUp = ([x, y, z]: Vector): Vector => [x, 0 - z, y];

/** Both the world and the object's own space have Z up. */
function spaceRow(toWorld: Affine): Record<"inverse" | "origin" | "axes", number[]> {
  const { axes, origin } = invertible(toWorld);
  const turned = ([x, y, z]: Vector[]): number[] => [x, times(z, -1), y].flatMap(zUp);
  return { inverse: turned(inverseRows({ axes, origin })), origin: zUp(origin), axes: turned(axes) };
}

const spaceIn = ({ inverse, origin, axes }: Fields<ReturnType<typeof spaceRow>>): Space => ({
  inverseRows: basisOf((row) => vec3((part) => inverse[3 * row + part])),
  origin: vec3((part) => origin[part]),
  axes: basisOf((axis) => vec3((part) => axes[3 * axis + part])),
});

/** A named object gets the number that Cycles gives to an object of that name. */
function randomOf({ name, attributes }: Placed, number: number): number {
  const given = attributes?.[OF_OBJECT.random];
  if (typeof given === "number") return given;
  const bytes = name === undefined ? undefined : new TextEncoder().encode(name);
  const key = bytes?.reduce((sum, byte) => (Math.imul(sum, 37) + byte) >>> 0, 0) ?? number;
  return (hashWords([key, 0]) as number) / 0x1_0000_0000;
}

const boxOfMesh = memoized(({ positions }: Mesh): Box => {
  const low: Vector = [Infinity, Infinity, Infinity];
  const high = times(low, -1);
  for (let at = 0; at < positions.length; at++) {
    low[at % 3] = Math.min(low[at % 3], positions[at]);
    high[at % 3] = Math.max(high[at % 3], positions[at]);
  }
  return { center: times(plus(low, high), 0.5), half: times(minus(high, low), 0.5) };
});

/** Takes a box to the unit cube, and a flat one to its middle. With no box, it changes nothing. */
function mappingOf(box?: Box): Record<"scale" | "offset", Vector> {
  if (!box || !Number.isFinite(box.half[0])) return { scale: [1, 1, 1], offset: [0, 0, 0] };
  const scale = zUp(box.half).map((half) => 0.5 / (Math.abs(half) || 1)) as Vector;
  return { scale, offset: zUp(box.center).map((middle, axis) => 0.5 - middle * scale[axis]) as Vector };
}

/** The generated coordinates of each vertex. Without a mapping, they run across the mesh's box. */
export function generatedOf(
  mesh: Mesh,
  mapping: Record<"scale" | "offset", number[]> = mappingOf(boxOfMesh(mesh, 0)),
): Float32Array {
  const { positions } = mesh;
  return positions.map((_, at) => {
    const axis = at % 3;
    const coordinate = axis === 0 ? positions[at] : axis === 1 ? -positions[at + 1] : positions[at - 1];
    return coordinate * mapping.scale[axis] + mapping.offset[axis];
  });
}

export class ObjectTables {
  private readonly tables = new Map<string, Table<Row>>();

  /** Only `entryOf` needs `isMesh`. */
  constructor(
    private readonly data: SceneData,
    private readonly meshes: { meshOf: MeshOf; isMesh?: Geometry["isMesh"] },
  ) {}

  get hasLamps(): boolean {
    return this.data.staticScene.shapes.some(isLamp);
  }

  entryOf({ entry, mesh }: SurfaceInteraction): Entry {
    const first = uint.select(this.meshes.isMesh!(entry), this.data.staticScene.shapes.length, 0);
    return { index: uint.add(mesh, first), among: this.objectsWith(entry.among, 0) };
  }

  space(object: Entry): Space {
    return spaceIn(this.posed("space", ({ toWorld }) => spaceRow(toWorld)).at(object));
  }

  random(object: Entry): Float {
    return this.posed("random", (placed, number) => ({ random: randomOf(placed, number) })).at(object).random;
  }

  attribute(object: Entry, name: string): AttributeValue {
    const rowOf = ({ attributes = {} }: Placed): { parts: number[]; width: number; isFound: boolean } => {
      const isFound = Object.hasOwn(attributes, name);
      const given = isFound ? [attributes[name]].flat() : [0, 0, 0, 0];
      return { parts: [...given, 0, 0, 0].slice(0, 4), width: given.length, isFound };
    };
    const { parts, width, isFound } = this.posed(`object attribute ${name}`, rowOf).at(object);
    return attributeOf(parts, width, isFound);
  }

  /** Where the vertices of an object's mesh have a named attribute. */
  vertexAttribute(object: Entry, name: string): Fields<{ isFound: boolean; offset?: number; width?: number }> {
    return this.still(`vertex attribute ${name}`, (mesh) => {
      const place = mesh && layoutOf(mesh).named.get(name);
      return { isFound: !!place, ...place };
    }).at(object);
  }

  has(object: Entry): Fields<Record<"uv" | "normals" | "tangents", boolean>> {
    return this.still("has", (mesh) => ({
      uv: !mesh || !!mesh.uv0,
      normals: !!mesh?.normals,
      tangents: !!mesh?.tangents,
    })).at(object);
  }

  /** Takes object space to generated coordinates, by the box of the object's own shape or mesh. */
  boxMapping(object: Entry): Record<"scale" | "offset", Vec3> {
    return this.still("box", (mesh, placed) => {
      if (placed.material?.type !== "graph") return {} as ReturnType<typeof mappingOf>;
      if (mesh) return mappingOf(boxOfMesh(mesh, 0));
      const type = "shape" in placed ? placed.shape.type : undefined;
      return mappingOf(type && type !== "triangle" ? SHAPES[type].bounds : undefined);
    }).at(object);
  }

  /** Where a point of the world lies in that box. */
  inBox(object: Entry, position: Vec3): Vec3 {
    const { scale, offset } = this.boxMapping(object);
    return add(mul(pointFromWorld(this.space(object), position), scale), offset);
  }

  /** The generated coordinates of a point of the world, for an object whose vertices do not store them. */
  generated(object: Entry, position: Vec3): Vec3 {
    const given = this.attribute(object, OF_OBJECT.generatedScale);
    const { scale, offset } = this.boxMapping(object);
    return add(
      mul(pointFromWorld(this.space(object), position), select(given.isFound, given.vector, scale)),
      select(given.isFound, this.attribute(object, OF_OBJECT.generatedOffset).vector, offset),
    );
  }

  wholeOf(hit: SurfaceInteraction): Float {
    return this.identity(this.entryOf(hit)).whole;
  }

  /** A mesh with several materials is several objects in a row, and `whole` is the number of the first. */
  identity(object: Entry): Fields<{ whole: number; isLamp: boolean }> {
    let first: { placed: Placed; number: number } | undefined;
    return this.still("identity", (mesh, placed, number) => {
      const isPart = mesh && first && "mesh" in first.placed && first.placed.toWorld === placed.toWorld;
      if (!isPart || first!.placed.name !== placed.name) first = { placed, number };
      return { whole: first!.number, isLamp: isLamp(placed) };
    }).at(object);
  }

  private readonly objectsWith = memoized((surfaces: readonly number[]): number[] => {
    const scene = this.data.staticScene;
    const wanted = new Set(surfaces);
    const firstDrawing = scene.surfaces.length - scene.drawings.length;
    return [
      ...scene.shapes.map((_, shape) => shape),
      ...scene.meshes.map((_, mesh) => scene.surfaceOfMesh(mesh)),
      ...scene.drawings.map((_, drawing) => firstDrawing + drawing),
    ].flatMap((surface, number) => (wanted.has(surface) ? number : []));
  });

  /** A table that follows the animation. */
  private posed<R extends Row>(key: string, rowOf: (placed: Placed, number: number) => R): Table<R> {
    return this.table(key, () => {
      const cached = memoized(rowOf);
      return (posed) => objectsOf(posed).map(cached);
    });
  }

  /** A table that is filled at once, while the meshes are still open. */
  private still<R extends Row>(
    key: string,
    rowOf: (mesh: Mesh | undefined, placed: Placed, number: number) => R,
  ): Table<R> {
    return this.table(key, () => {
      const rows = objectsOf(this.data.staticScene).map((placed, number) =>
        rowOf("mesh" in placed ? this.meshes.meshOf(placed) : undefined, placed, number),
      );
      return () => rows;
    });
  }

  private table<R extends Row>(key: string, make: () => (posed: PosedScene) => R[]): Table<R> {
    if (!this.tables.has(key)) this.tables.set(key, this.data.table<Row>(make()));
    return this.tables.get(key) as Table<R>;
  }
}
