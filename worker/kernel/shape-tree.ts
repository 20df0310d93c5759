// Shapes searched through a bounding volume hierarchy.
import { buildTree, treeWords } from "../accel/build.ts";
import { WIDTH } from "../accel/layout.ts";
import { traverse } from "../accel/traverse.ts";
import { and, eq, le, loadQuad, lt, not, quad, select, uint, variable, vec3, when } from "../lanes/index.ts";
import type { Buffer, Float, Mask, Uint, Vec3 } from "../lanes/index.ts";
import type { Moment } from "./moment.ts";
import { FAR, type Ray } from "./ray.ts";
import { floatsIn, type SceneData } from "./scene-data.ts";
import type { Search } from "./search.ts";
import { SHAPES, type ShapeName } from "./shapes/index.ts";
import type { Extent } from "./shapes/rows.ts";
import type { Placement } from "./shapes/shape.ts";

/** A leaf is 14 quads. These are their places; a vector takes three. */
const LEAF = { shape: 0, radiusSquared: 1, origin: 2, toLocalX: 5, toLocalY: 8, toLocalZ: 11 };
const VECTOR_FIELDS = ["origin", "toLocalX", "toLocalY", "toLocalZ"] as const;
const LEAF_WORDS = 14 * WIDTH;

function writeBox(boxes: Float32Array, at: number, { center, half }: Extent): void {
  for (let axis = 0; axis < 3; axis++) {
    // A shape whose place is beyond all numbers is never hit, so any box will do.
    const [middle, reach] = [Math.abs(center[axis]) < FAR ? center[axis] : 0, Math.min(FAR, half[axis] || 0)];
    boxes[at + axis] = middle - reach;
    boxes[at + axis + 3] = middle + reach;
  }
}

function fill(words: Uint32Array, { rows, extents }: Moment, members: readonly number[], names: ShapeName[]): void {
  const floats = floatsIn(words);
  const boxes = new Float32Array(members.length * 6);
  members.forEach((shape, index) => writeBox(boxes, index * 6, extents[shape]));
  const kinds = Uint8Array.from(members, (shape) => names.indexOf(rows[shape].shape));
  function writeLeaf(at: number, inLeaf: Uint32Array): void {
    inLeaf.forEach((member, slot) => {
      const row = rows[members[member]];
      floats[at + LEAF.shape * WIDTH + slot] = members[member];
      floats[at + LEAF.radiusSquared * WIDTH + slot] = row.radiusSquared ?? 0;
      for (const field of VECTOR_FIELDS) {
        for (let axis = 0; axis < 3; axis++) floats[at + (LEAF[field] + axis) * WIDTH + slot] = row[field][axis];
      }
    });
  }
  buildTree({ boxes, kinds, leafWords: LEAF_WORDS, writeLeaf }, words);
}

export class ShapeTree {
  private readonly tree: Buffer;
  private readonly names: ShapeName[];

  constructor(data: SceneData, members: readonly number[], moves: boolean) {
    this.names = [...new Set(members.map((shape) => data.resting.rows[shape].shape))];
    this.tree = data.buffer("tree", treeWords(members.length, LEAF_WORDS), moves, (words, moment) =>
      fill(words, moment, members, this.names),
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
