import { abs, add, along, dot, largest, lt, max, mul, neg, select, unit, ZERO } from "../lanes/index.ts";
import type { Float, Mask, Uint, Vec3 } from "../lanes/index.ts";
import { FAR, type Ray } from "./ray.ts";
import type { SceneData } from "./scene-data.ts";
import { AnySearch, NearestSearch } from "./search.ts";
import { ShapeList } from "./shape-list.ts";
import { ShapeTree } from "./shape-tree.ts";
import { SHAPES } from "./shapes/index.ts";
import { shapeRow, type ShapeRow } from "./shapes/rows.ts";
import { worldNormal, type Chart } from "./shapes/shape.ts";
import type { Entry, Table } from "./table.ts";

export interface Nearest {
  distance: Float;
  shape: Uint;
}

export interface Hit {
  /** The row of the shape, in every table that has one for each shape. */
  entry: Entry;
  point: Vec3;
  /** Of length 1, facing the ray. */
  normal: Vec3;
  isFront: Mask;
  /** A new ray must start this far off the surface, or rounding may let it hit the surface again. */
  clearance: Float;
}

/** Up to this many shapes are quicker to test one by one than to look up in a tree. */
const MOST_LISTED = 24;
/** Beside a tree, which cannot bound them, this many planes are. */
const MOST_LISTED_PLANES = 8;
/** Of the largest coordinate or distance that went into a hit. */
const RELATIVE_CLEARANCE = 1e-5;

export const justAbove = (hit: Hit): Vec3 => along(hit.point, hit.normal, hit.clearance);
export const justBelow = (hit: Hit): Vec3 => along(hit.point, hit.normal, neg(hit.clearance));

/** The scene's shapes, and the questions that rays ask of them. */
export class Geometry {
  private readonly shapes: Table<ShapeRow>;
  private readonly list: ShapeList;
  private readonly tree?: ShapeTree;

  constructor(data: SceneData) {
    this.shapes = data.table(({ shapes }) => shapes.map(shapeRow));
    const { everyRow, resting, moves } = this.shapes;
    const planes = everyRow.filter((index) => !SHAPES[resting[index].shape].bounds);
    const listed = everyRow.length <= MOST_LISTED ? everyRow : planes.slice(0, MOST_LISTED_PLANES);
    const rest = everyRow.filter((index) => !listed.includes(index));
    this.list = new ShapeList(data, this.shapes, listed);
    if (rest.length > 0) this.tree = new ShapeTree(data, rest, moves);
  }

  /** With no hit nearer than `reach`, the distance is `reach`. */
  nearest(ray: Ray, reach: Float = FAR): Nearest {
    const search = new NearestSearch(reach);
    this.list.search(ray, search);
    this.tree?.findNearest(ray, search);
    return { distance: search.reach, shape: search.shape };
  }

  isBlocked(ray: Ray, reach: Float): Mask {
    const search = new AnySearch(reach);
    this.list.search(ray, search);
    this.tree?.findAny(ray, search);
    return search.isBlocked;
  }

  isHit({ distance }: Nearest, reach: Float = FAR): Mask {
    return this.shapes.everyRow.length > 0 && lt(distance, reach);
  }

  hit({ origin, direction }: Ray, { distance, shape }: Nearest): Hit {
    const entry = { index: shape, among: this.shapes.everyRow };
    const point = along(origin, direction, distance);
    const outward = unit(
      this.shapes.branch(entry, "shape", ZERO, (name, own) => SHAPES[name].normal(point, this.shapes.at(own))),
    );
    const isFront = lt(dot(outward, direction), 0);
    const clearance = add(mul(max(distance, largest(abs(point))), RELATIVE_CLEARANCE), this.shapes.at(entry).slack);
    return { entry, point, normal: select(isFront, outward, neg(outward)), isFront, clearance };
  }

  /** Its axes are in the world, and of any length. */
  chart({ entry, point }: Hit): Chart {
    const blank: Chart = { u: 0, v: 0, uAxis: ZERO, vAxis: ZERO };
    return this.shapes.branch(entry, "shape", blank, (name, own) => {
      const at = this.shapes.at(own);
      const chart = SHAPES[name].chart(point, at);
      return { ...chart, uAxis: worldNormal(chart.uAxis, at), vAxis: worldNormal(chart.vAxis, at) };
    });
  }
}
