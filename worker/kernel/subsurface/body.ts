// The object that light is under, and the way out that has been found so far.
import { and, eq, not, variable, when, ZERO, type Float, type Mask } from "../../lanes/index.ts";
import type { Intersect } from "../aggregates/crossings.ts";
import type { Geometry } from "../aggregates/geometry.ts";
import { IntersectionVariable, type SurfaceInteraction } from "../base/interaction.ts";
import type { SubsurfaceExit } from "../base/subsurface.ts";
import type { ObjectTables } from "../graph/points/object-tables.ts";

export class Body {
  private readonly whole: Float;
  private readonly place = variable({ point: ZERO, normal: ZERO, epsilon: 0 });
  private readonly intersection: IntersectionVariable;

  constructor(
    readonly geometry: Geometry,
    readonly intersect: Intersect,
    private readonly objects: ObjectTables,
    readonly entry: SurfaceInteraction,
  ) {
    this.whole = objects.wholeOf(entry);
    this.intersection = new IntersectionVariable(!!geometry.drawings);
  }

  get exit(): Omit<SubsurfaceExit, "weight"> {
    return { ...this.place.value, intersection: this.intersection.value };
  }

  /** Light under the surface does not see other objects. */
  has(hit: SurfaceInteraction): Mask {
    return and(eq(this.objects.wholeOf(hit), this.whole), not(this.geometry.isCapsule(hit)));
  }

  leaveIf(mask: Mask, { intersection, ...place }: Omit<SubsurfaceExit, "weight">): void {
    when(mask, () => {
      this.place.value = place;
      this.intersection.value = intersection;
    });
  }
}
