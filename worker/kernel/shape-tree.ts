// Shapes searched through a bounding volume hierarchy.
import type { PlacedShape } from "../../src/scene/flatten.ts";
import { buildTree, treeWords } from "../accel/build.ts";
import { WIDTH } from "../accel/layout.ts";
import { traverse } from "../accel/traverse.ts";
import { and, eq, le, loadQuad, lt, not, quad, select, uint, variable, vec3, when } from "../lanes/index.ts";
import type { Buffer, Float, Mask, Uint, Vec3 } from "../lanes/index.ts";
import { FAR, type Ray } from "./ray.ts";
import { floatsIn, type SceneData } from "./scene-data.ts";
import type { Search } from "./search.ts";
import { shapeNameOf, SHAPES, type ShapeName } from "./shapes/index.ts";
import { extentOf, shapeRow } from "./shapes/rows.ts";
import type { Placement } from "./shapes/shape.ts";

/** A leaf is 14 quads. These are their places; a vector takes three. */
const LEAF = { shape: 0, radiusSquared: 1, origin: 2, toLocalX: 5, toLocalY: 8, toLocalZ: 11 };
const LEAF_WORDS = 14 * WIDTH;

function boxOf(placed: PlacedShape): number[] {
  const { center, half } = extentOf(placed);
  const box = [-1, 1].flatMap((side) => center.map((middle, axis) => middle + side * Math.min(FAR, half[axis])));
  // A shape that is scaled to nothing, or beyond all numbers, is never hit, so any box will do.
  return box.every((side) => Math.abs(side) <= FAR) ? box : box.fill(0);
}

function fill(words: Uint32Array, shapes: PlacedShape[], members: readonly number[], names: ShapeName[]): void {
  const floats = floatsIn(words);
  const boxes = new Float32Array(members.length * 6);
  members.forEach((shape, index) => boxes.set(boxOf(shapes[shape]), index * 6));
  const kinds = Uint8Array.from(members, (shape) => names.indexOf(shapeNameOf(shapes[shape])));
  function writeLeaf(at: number, inLeaf: Uint32Array): void {
    inLeaf.forEach((member, slot) => {
      const { radiusSquared = 0, origin, toLocalX, toLocalY, toLocalZ } = shapeRow(shapes[members[member]]);
      const numbers = [members[member], radiusSquared, ...origin, ...toLocalX, ...toLocalY, ...toLocalZ];
      numbers.forEach((number, place) => (floats[at + place * WIDTH + slot] = number));
    });
  }
  buildTree({ boxes, kinds, leafWords: LEAF_WORDS, writeLeaf }, words);
}

export class ShapeTree {
  private readonly tree: Buffer;
  private readonly names: ShapeName[];

  constructor(data: SceneData, members: readonly number[], moves: boolean) {
    this.names = [...new Set(members.map((shape) => shapeNameOf(data.resting.shapes[shape])))];
    this.tree = data.buffer("tree", treeWords(members.length, LEAF_WORDS), moves, (words, { shapes }) =>
      fill(words, shapes, members, this.names),
    );
  }

  search(rays: Ray, searches: Search): void {
    searches.rayByRay(rays, (ray, search) =>
      traverse(this.tree, ray.origin, ray.direction, {
        reach: () => search.reach,
        visit: (at, isKind) => this.visit(ray, search, at, isKind),
      }),
    );
  }

  private visit(ray: Ray, search: Search, at: Uint, isKind: (kind: number) => Mask): Mask {
    const number = (place: number): Float => loadQuad(this.tree, at, place * WIDTH);
    const vector = (place: number): Vec3 => vec3((axis) => number(place + axis));
    const distances = variable(quad.of(Infinity));
    this.names.forEach((name, kind) => {
      when(this.names.length === 1 || isKind(kind), () => {
        const placement: Placement = {
          radiusSquared: number(LEAF.radiusSquared),
          origin: vector(LEAF.origin),
          toLocalX: vector(LEAF.toLocalX),
          toLocalY: vector(LEAF.toLocalY),
          toLocalZ: vector(LEAF.toLocalZ),
        };
        SHAPES[name].intersect(ray, placement, (distance, isHit) =>
          distances.setIf(and(isHit, lt(distance, distances.value)), distance),
        );
      });
    });
    const isWithinReach = not(uint.eq(quad.bits(le(distances.value, search.reach)), 0));
    when(isWithinReach, () => {
      const nearest = quad.least(distances.value);
      const shape = quad.least(select(eq(distances.value, nearest), number(LEAF.shape), FAR));
      search.offer(nearest, true, uint.fromFloat(shape));
    });
    return search.isOver;
  }
}
