// Draws a distance along a ray in proportion to the light that falls there from nearby lights, shadows aside. For one
// light that is equiangular sampling (Kulla and Fajardo 2012), here clipped to the light's cone.
import type { Vector } from "../../../src/scene/maths.ts";
import {
  across,
  add,
  and,
  atan2Turns,
  clamp,
  div,
  dot,
  ge,
  gt,
  lengthSquared,
  lt,
  max,
  min,
} from "../../lanes/index.ts";
import {
  mul,
  neg,
  or,
  repeat,
  safeDivide,
  safeSqrt,
  select,
  sinCosTurns,
  sqrt,
  square,
  sub,
} from "../../lanes/index.ts";
import { variable, zeroIfNaN, type Float, type Vec3 } from "../../lanes/index.ts";
import type { LightBounds } from "../base/light.ts";
import type { Ray } from "../base/ray.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Fields, Table } from "../data/table.ts";
import { remapSample } from "../samplers/warps.ts";

/** `cosCutoff` is below `WIDEST_CONE` for a light that shines all round. */
type LocalLight = { center: Vector; radius: number; power: number; axis: Vector; cosCutoff: number };

/** A cone may be as wide as a half-space, but for rounding. */
const WIDEST_CONE = -0.01;
/** Keeps squares of distances finite. */
const MAX_LENGTH = 1e6;

const rowOf = ({ center, radius, power, axis = [0, 0, 0], cosCutoff = -1 }: LightBounds): LocalLight => ({
  center,
  radius,
  power: Math.min(1e20, power),
  axis,
  cosCutoff,
});

/** A light's size flattens the peak beside it. */
const softeningOf = ({ radius }: Fields<LocalLight>): Float => add(mul(square(radius), 0.25), 1e-10);

/** The part of a ray inside a light's cone. It ends where it starts if there is none. */
function litSpan(light: Fields<LocalLight>, { origin, direction }: Ray, length: Float): [Float, Float] {
  const isCone = gt(light.cosCutoff, WIDEST_CONE);
  if (isCone === false) return [0, length];
  const offset = sub(origin, light.center);
  const cosSquared = square(light.cosCutoff);
  const height = dot(offset, light.axis);
  const climb = dot(direction, light.axis);
  const a = sub(square(climb), cosSquared);
  const b = sub(mul(climb, height), mul(cosSquared, dot(offset, direction)));
  const c = sub(square(height), mul(cosSquared, lengthSquared(offset)));
  const root = safeSqrt(sub(square(b), mul(a, c)));
  const [first, second] = [neg(root), root].map((each) => safeDivide(sub(each, b), a));
  // A ray that is steeper than the cone's side stays inside it, or has come from inside it.
  const isSteep = gt(a, 0);
  const isAhead = gt(add(height, mul(climb, add(first, second), 0.5)), 0);
  const from = select(isSteep, select(gt(climb, 0), second, 0), second);
  const to = select(isSteep, select(gt(climb, 0), length, first), select(isAhead, first, 0));
  const start = select(isCone, clamp(from, 0, length), 0);
  return [start, select(isCone, clamp(to, start, length), length)];
}

function irradianceFrom(light: Fields<LocalLight>, point: Vec3): Float {
  const offset = sub(point, light.center);
  const distanceSquared = lengthSquared(offset);
  const isInCone = ge(dot(offset, light.axis), mul(max(0, light.cosCutoff), sqrt(distanceSquared)));
  const isLit = or(lt(light.cosCutoff, WIDEST_CONE), isInCone);
  return select(isLit, div(light.power, add(distanceSquared, softeningOf(light))), 0);
}

export class EquiangularSampler {
  private readonly local: Table<LocalLight>;
  private readonly distant: Fields<{ power: number }>;

  /** `clustersOf` gives a few groups that hold all the lights between them. */
  constructor(data: SceneData, clustersOf: (posed: PosedScene) => LightBounds[]) {
    this.local = data.table((posed) => clustersOf(posed).flatMap((each) => (each.isLocal ? rowOf(each) : [])));
    this.distant = data.row((posed) => ({
      power: clustersOf(posed).reduce((sum, { isLocal, power }) => sum + (isLocal ? 0 : power), 0),
    }));
  }

  /** The pdf of a distance is `irradianceAt` there, over `total`. */
  sample(ray: Ray, anyLength: Float, u: Float): Record<"distance" | "total", Float> {
    if (this.local.allRows.length === 0) return { distance: 0, total: 0 };
    const length = min(anyLength, MAX_LENGTH);
    const sum = variable({ total: 0, u });
    const picked = variable({ from: 0, past: 0, gap: 1, turns: 0 });
    this.forEachLight((light) => {
      const toLight = sub(light.center, ray.origin);
      const gap = sqrt(add(lengthSquared(across(toLight, ray.direction)), softeningOf(light)));
      const [from, to] = litSpan(light, ray, length);
      const [past, endPast] = [from, to].map((distance) => sub(distance, dot(toLight, ray.direction)));
      const turns = max(0, zeroIfNaN(atan2Turns(mul(gap, sub(to, from)), add(square(gap), mul(past, endPast)))));
      const integral = div(mul(light.power, turns, 2 * Math.PI), gap);
      const earlier = sum.value;
      const total = add(earlier.total, integral);
      const probability = div(integral, max(1e-30, total));
      picked.setIf(and(gt(integral, 0), lt(earlier.u, probability)), { from, past, gap, turns });
      sum.value = { total, u: remapSample(earlier.u, probability) };
    });
    const { from, past, gap, turns } = picked.value;
    const [sin, cos] = sinCosTurns(mul(turns, sum.value.u));
    const beyond = div(mul(add(square(gap), square(past)), sin), max(1e-20, sub(mul(gap, cos), mul(past, sin))));
    return { distance: min(length, add(from, beyond)), total: sum.value.total };
  }

  /** Roughly the light at each point from local lights. */
  irradianceAt(points: Vec3[]): readonly Float[] {
    const none = points.map(() => 0);
    if (this.local.allRows.length === 0) return none;
    const sums = variable(none);
    this.forEachLight(
      (light) => (sums.value = sums.value.map((sum, at) => add(sum, irradianceFrom(light, points[at])))),
    );
    return sums.value;
  }

  /** Roughly the light anywhere from suns and the sky. */
  get distantIrradiance(): Float {
    return this.distant.power;
  }

  private forEachLight(visit: (light: Fields<LocalLight>) => void): void {
    const { allRows } = this.local;
    repeat(allRows.length, (index) => visit(this.local.at({ index, among: allRows })));
  }
}
