import { named } from "../checks.ts";
import { turnBetween } from "../geometry/decompose.ts";
import { emptyBounds, criticalPoint, growBounds } from "../geometry/bounds.ts";
import { placed, shifted, type Geometry } from "../geometry/geometry.ts";
import { about, compose, haveSameAxes, mapPoint, mixed, rotation } from "../geometry/matrix.ts";
import type { Morph, Route } from "../geometry/morph.ts";
import { Mobject } from "../mobjects/mobject.ts";
import { minus, ORIGIN, type Point, type Vector } from "../vectors.ts";
import { merged, type Changes } from "./data.ts";
import { blendable } from "./defaults.ts";

/**
 * A solid, a light, a camera or the world. Its outline only gives it bounds, its matrix places it, and its traits are
 * the keys that it has in the scene document.
 */
export abstract class Prop<Keys extends object = object> extends Mobject {
  override get isProp(): boolean {
    return true;
  }

  /** Changes keys that it has in the scene document. With `.animate`, their numbers and colours blend. */
  set(changes: Changes<Keys>): this {
    this.traits = blendable(merged(this.traits ?? {}, named(changes)));
    return this;
  }

  /** It keeps its form, and goes where its centre does. */
  override warp(warp: (point: Vector) => Point): void {
    if (!this.geometry) return;
    const center = this.centerOf(this.geometry);
    this.geometry = shifted(this.geometry, ...minus(warp(center), center));
  }

  /** It turns stiffly, where a path's points would cut the corner. */
  override morph(from: Geometry, to: Geometry, route?: Route): Morph {
    const ofPoints = super.morph(placed(to.outline, from.matrix), to, route);
    const turn = route || haveSameAxes(from.matrix, to.matrix) ? undefined : turnBetween(from.matrix, to.matrix);
    if (!turn) return ofPoints;
    const center = this.centerOf(placed(to.outline));
    const unturned = compose(about(rotation(-turn.angle, turn.axis), mapPoint(to.matrix, center)), to.matrix);
    return (share) => {
      const matrix = mixed(from.matrix, 1 - share, unturned, share);
      return placed(
        to.outline,
        compose(about(rotation(share * turn.angle, turn.axis), mapPoint(matrix, center)), matrix),
      );
    };
  }

  /** What has its bounds when it is in that state. */
  protected hullOf(geometry: Geometry): Geometry {
    return geometry;
  }

  private centerOf(geometry: Geometry): Vector {
    const bounds = emptyBounds();
    growBounds(bounds, this.hullOf(geometry));
    return criticalPoint(bounds, ORIGIN);
  }
}
