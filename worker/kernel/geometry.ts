import { abs, add, along, dot, largest, lt, max, mul, neg, select, unit, ZERO } from "../lanes/index.ts";
import type { Float, Mask, Uint, Vec3 } from "../lanes/index.ts";
import type { Mapped } from "./pencil-maps.ts";
import { FAR, type Ray } from "./ray.ts";
import type { SceneData } from "./scene-data.ts";
import { AnySearch, NearestSearch, type Search } from "./search.ts";
import { ShapeCrowd } from "./shape-crowd.ts";
import { MOST_LISTED, ShapeList } from "./shape-list.ts";
import { EVERY_CANDIDATE, testShape, type ShapeSet } from "./shape-set.ts";
import { SHAPES } from "./shapes/index.ts";
import type { ShapeRow } from "./shapes/rows.ts";
import { worldNormal, type Chart } from "./shapes/shape.ts";
import { entryOf, type Entry, type Table } from "./table.ts";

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

/** Planes have no bounds, so this many are simply tested against every ray. */
const MOST_OPEN_PLANES = 8;
/** Of the largest coordinate or distance that went into a hit. */
const RELATIVE_CLEARANCE = 1e-5;

export const justAbove = (hit: Hit): Vec3 => along(hit.point, hit.normal, hit.clearance);
export const justBelow = (hit: Hit): Vec3 => along(hit.point, hit.normal, neg(hit.clearance));

/** The scene's shapes, and the questions that rays ask of them. */
export class Geometry {
  private readonly shapes: Table<ShapeRow>;
  private readonly planes: number[];
  readonly set: ShapeSet;

  /** `pencilsOf` lists the pencils that `set.candidatesInPencil` will be asked about. */
  constructor(data: SceneData, pencilsOf: Mapped["pencilsOf"]) {
    this.shapes = data.table(({ rows }) => rows);
    const { everyRow, resting, moves } = this.shapes;
    this.planes = everyRow.filter((index) => !SHAPES[resting[index].shape].bounds).slice(0, MOST_OPEN_PLANES);
    const members = everyRow.filter((index) => !this.planes.includes(index));
    const extentsOf: Mapped["extentsOf"] = ({ extents }) => members.map((index) => extents[index]);
    const Arrangement = members.length <= MOST_LISTED ? ShapeList : ShapeCrowd;
    this.set = new Arrangement(data, this.shapes, members, { pencilsOf, extentsOf, shapesMove: moves });
  }

  /** With no hit nearer than `reach`, the distance is `reach`. */
  nearest(ray: Ray, reach: Float = FAR, candidates: Uint = EVERY_CANDIDATE): Nearest {
    const search = new NearestSearch(reach);
    this.search(ray, search, candidates);
    return { distance: search.reach, shape: search.shape };
  }

  isBlocked(ray: Ray, reach: Float, candidates: Uint): Mask {
    const search = new AnySearch(reach);
    this.search(ray, search, candidates);
    return search.isOver;
  }

  private search({ origin, direction }: Ray, search: Search, candidates: Uint): void {
    const ray = { origin, direction };
    for (const plane of this.planes) testShape(this.shapes, entryOf(plane), ray, search);
    this.set.search(ray, search, this.set.narrows ? candidates : EVERY_CANDIDATE);
  }

  isHit({ distance }: Nearest, reach: Float = FAR): Mask {
    return this.shapes.everyRow.length > 0 && lt(distance, reach);
  }

  hit({ origin, direction }: Ray, { distance, shape }: Nearest): Hit {
    const entry = { index: shape, among: this.shapes.everyRow };
    const point = along(origin, direction, distance);
    const outward = this.shapes.branch(entry, "shape", ZERO, (name, own) => {
      const normal = SHAPES[name].normal(point, this.shapes.at(own));
      return SHAPES[name].isFlat ? normal : unit(normal);
    });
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
