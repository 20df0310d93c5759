import {
  abs,
  add,
  along,
  atan2Turns,
  div,
  dot,
  gt,
  length,
  lengthSquared,
  min,
  mul,
  neg,
  select,
  sqrt,
  sub,
  when,
} from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import {
  localPoint,
  localRay,
  worldNormal,
  wrappedChart,
  type Chart,
  type Found,
  type Placement,
  type Shape,
} from "./shape.ts";

/** A ray that starts within rounding error of the surface, as a camera's may, does not hit it there. */
const TOUCHING = 2e-6;

/**
 * Measuring from the middle of the chord, rather than solving the quadratic as it stands, keeps small, distant
 * spheres round in 32 bits.
 */
function reportChord(middle: Float, halfSquared: Float, found: Found): void {
  const endsAhead = gt(min(halfSquared, add(halfSquared, mul(middle, abs(middle)))), 0);
  when(endsAhead, () => {
    const half = sqrt(halfSquared);
    const [isAhead, isNotBehind] = [1 + TOUCHING, TOUCHING - 1].map((share) => gt(middle, mul(half, share)));
    found(select(isAhead, sub(middle, half), add(middle, half)), isNotBehind);
  });
}

function chart(point: Vec3, at: Placement): Chart {
  const [x, y, z] = localPoint(point, at);
  return wrappedChart([x, y, z], mul(atan2Turns(length([x, 0, z]), y), 2));
}

const bounds: Shape["bounds"] = { center: [0, 0, 0], half: [1, 1, 1] };

/** A sphere that is scaled evenly, and so needs no matrix. */
export const ball: Shape = {
  bounds,
  intersect({ origin, direction }, at, found) {
    const offset = sub(at.origin, origin);
    const middle = dot(offset, direction);
    reportChord(middle, sub(at.radiusSquared, lengthSquared(sub(offset, mul(direction, middle)))), found);
  },
  normal: (point, at) => sub(point, at.origin),
  chart,
};

export const sphere: Shape = {
  bounds,
  isCostly: true,
  intersect(ray, at, found) {
    const { origin, direction } = localRay(ray, at);
    const perSquared = div(1, lengthSquared(direction));
    const middle = neg(mul(dot(origin, direction), perSquared));
    reportChord(middle, mul(sub(1, lengthSquared(along(origin, direction, middle))), perSquared), found);
  },
  normal: (point, at) => worldNormal(localPoint(point, at), at),
  chart,
};
