// A handful of shapes, written out one by one in the kernel and tested against four rays at a time.
import { abs, add, dot, gt, lengthSquared, min, mul, sub, when, type Mask } from "../lanes/index.ts";
import type { Vector } from "../../src/scene/maths.ts";
import type { Ray } from "./ray.ts";
import type { SceneData } from "./scene-data.ts";
import type { Search } from "./search.ts";
import { SHAPES } from "./shapes/index.ts";
import { extentOf, type ShapeRow } from "./shapes/rows.ts";
import { entryOf, type Fields, type Table } from "./table.ts";

type Guard = { center?: Vector; radiusSquared?: number };

function passesThrough({ origin, direction }: Ray, guard: Fields<Guard>): Mask {
  const offset = sub(guard.center, origin);
  const middle = dot(offset, direction);
  const halfSquared = sub(guard.radiusSquared, lengthSquared(sub(offset, mul(direction, middle))));
  return gt(min(halfSquared, add(halfSquared, mul(middle, abs(middle)))), 0);
}

export class ShapeList {
  private readonly guards: Table<Guard>;

  constructor(
    data: SceneData,
    private readonly shapes: Table<ShapeRow>,
    private readonly members: readonly number[],
  ) {
    this.guards = data.table((moment) =>
      members.map((shape): Guard => {
        const extent = extentOf(moment.shapes[shape]);
        return extent ? { center: extent.center, radiusSquared: extent.radius * extent.radius } : {};
      }),
    );
  }

  search(ray: Ray, search: Search): void {
    this.members.forEach((index, place) => {
      const shape = SHAPES[this.shapes.resting[index].shape];
      when(!shape.isCostly || passesThrough(ray, this.guards.at(entryOf(place))), () =>
        shape.intersect(ray, this.shapes.at(entryOf(index)), (distance, isHit) => search.offer(distance, isHit, index)),
      );
    });
  }
}
