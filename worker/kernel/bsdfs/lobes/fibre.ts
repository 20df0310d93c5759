// The angles around a hair. θ is measured from the plane across it, and φ around it, from the side that faces the viewer.
import { across, add, atan2, cross, dot, gt, lengthSquared, mul, safeSqrt, safeUnit } from "../../../lanes/index.ts";
import { select, sinCos, square, sub, type Float, type Vec3 } from "../../../lanes/index.ts";
import { fromLocalFrame } from "../../samplers/warps.ts";

export interface Elevation {
  sin: Float;
  cos: Float;
}

export const elevationOf = (sin: Float): Elevation => ({ sin, cos: safeSqrt(sub(1, square(sin))) });

export class FibreFrame {
  readonly side: Vec3;
  private readonly facing: Vec3;

  /** `tangent` has length 1. */
  constructor(
    private readonly tangent: Vec3,
    wo: Vec3,
  ) {
    const facing = across(wo, tangent);
    this.facing = select(gt(lengthSquared(facing), 1e-12), safeUnit(facing), fromLocalFrame(tangent, [1, 0, 0]));
    this.side = cross(tangent, this.facing);
  }

  elevation(direction: Vec3): Elevation {
    return elevationOf(dot(direction, this.tangent));
  }

  azimuth(direction: Vec3): Float {
    return atan2(dot(direction, this.side), dot(direction, this.facing));
  }

  direction({ sin, cos }: Elevation, azimuth: Float): Vec3 {
    const [sideways, forward] = sinCos(azimuth);
    return add(mul(this.tangent, sin), mul(this.side, mul(sideways, cos)), mul(this.facing, mul(forward, cos)));
  }
}
