// Rays that a graph sends into the scene around its point. Each kind of ray is one procedure that all graphs call.
import { add, and, choose, div, dot, eq, gt, length, max, mul, neg, not, or, pow } from "../../../lanes/index.ts";
import { procedure, repeat, safeDivide, safeSqrt, select, sub, uint, variable, ZERO } from "../../../lanes/index.ts";
import type { Float, Mask, Uint, Vec3 } from "../../../lanes/index.ts";
import { intersectorOf, isBlocked } from "../../aggregates/crossings.ts";
import type { Geometry } from "../../aggregates/geometry.ts";
import { forEachNearbyHit } from "../../aggregates/nearby.ts";
import type { OcclusionQuery } from "../../base/graph-point.ts";
import { offsetAbove, offsetBelow, type SurfaceInteraction } from "../../base/interaction.ts";
import type { Ray } from "../../base/ray.ts";
import type { Pair } from "../../base/sampler.ts";
import { hash } from "../../samplers/sobol.ts";
import { fromLocalFrame, sampleDisc } from "../../samplers/warps.ts";
import type { ObjectTables } from "./object-tables.ts";

type Hit = SurfaceInteraction;

const BISECTIONS = 10;

const hashOfRay = ({ point, direction }: Pick<Hit, "point" | "direction">): Uint =>
  [...point, ...direction].map(uint.bitsOf).reduce((sum, part) => hash(uint.add(sum, part)));

const uniformOf = (bits: Uint): Float => mul(uint.toFloat(uint.shiftRight(bits, 8)), 1 / (1 << 24));

/** A uniform number that is a function of the ray, as pbrt chooses between mixed materials. */
export const uniformAt = (hit: Pick<Hit, "point" | "direction">): Float => uniformOf(hashOfRay(hit));

/** Adds up a term for each point of a scrambled and jittered Hammersley set. */
function sumOverSamples(hit: Hit, count: number, termAt: (u: Pair) => Vec3): Vec3 {
  const seed = hash(uint.add(hashOfRay(hit), 1));
  const bits = 32 - Math.clz32(count - 1);
  const sum = variable(ZERO);
  repeat(count, (index) => {
    const jitter = hash(uint.add(seed, index, 1));
    let stratum = uint.and(seed, (1 << bits) - 1);
    for (let bit = 0; bit < bits; bit++)
      stratum = uint.xor(stratum, uint.shiftLeft(uint.and(uint.shiftRight(index, bit), 1), bits - 1 - bit));
    const term = termAt([
      div(add(uint.toFloat(index), uniformOf(jitter)), count),
      div(add(uint.toFloat(stratum), uniformOf(hash(jitter))), 1 << bits),
    ]);
    sum.value = add(sum.value, term);
  });
  return sum.value;
}

/** How much a surface counts toward a bevel, at a fraction of its radius. */
const falloff = (distance: Float): Float => pow(max(0, sub(1, distance)), 3);

/** A radius in the unit disc, by the falloff. Its CDF is 1 − (1 − r)⁴ (1 + 4r). */
function sampleFalloff(u: Float): Float {
  let radius = 0.5 as Float;
  for (let step = 0, width = 0.25; step < BISECTIONS; step++, width /= 2) {
    const beyond: Float = mul(pow(sub(1, radius), 4), add(1, mul(radius, 4)));
    radius = add(radius, select(gt(beyond, u), width, -width));
  }
  return radius;
}

/** Its vectors are in the scene's space. */
export class Probes {
  constructor(
    private readonly geometry: Geometry,
    private readonly objects: ObjectTables,
  ) {}

  /** The cosine-weighted fraction of directions about a normal in which nothing is near. */
  openness(hit: Hit, { normal, distance, samples, isLocal }: OcclusionQuery): Float {
    const [open] = sumOverSamples(hit, samples, (u) => {
      const [x, y] = sampleDisc(u);
      const direction = fromLocalFrame(normal, [x, y, safeSqrt(sub(1, u[0]))]);
      const origin = select(gt(dot(direction, hit.normal), 0), offsetAbove(hit), offsetBelow(hit));
      const query = { ray: { origin, direction }, tMax: max(0, distance) };
      const isHit = isLocal
        ? this.meetsObject({ ...query, whole: this.objects.wholeOf(hit) })
        : this.meetsAnything(query);
      return [select(isHit, 0, 1), 0, 0];
    });
    return div(open, samples);
  }

  /** A weighted sum of the outward normals of the hit's object within a radius. */
  nearbyNormals(hit: Hit, radius: Float, samples: number): Vec3 {
    const center = { point: hit.point, normal: hit.normal, whole: this.objects.wholeOf(hit), radius };
    return sumOverSamples(hit, samples, (u) => this.probe({ ...center, u }));
  }

  /** A see-through surface occludes as any other does, but a lamp does not. */
  private readonly meetsAnything = procedure(({ ray, tMax }: { ray: Ray; tMax: Float }): Mask => {
    const { geometry, objects } = this;
    const { isOccluded, isAttenuated } = geometry.occlusion(ray, tMax);
    const meetsSurface = (): Mask =>
      isBlocked(geometry, ray, tMax, (hit) => not(objects.identity(objects.entryOf(hit)).isLamp));
    if (!objects.hasLamps) return or(isOccluded, isAttenuated);
    return choose(isOccluded, [[and(isAttenuated, not(isOccluded)), meetsSurface]]);
  });

  private readonly meetsObject = procedure(({ ray, tMax, whole }: { ray: Ray; tMax: Float; whole: Float }): Mask =>
    isBlocked(this.geometry, ray, tMax, (hit) => eq(this.objects.wholeOf(hit), whole)),
  );

  private readonly probe = procedure(
    ({
      point,
      normal,
      whole,
      radius,
      u,
    }: {
      point: Vec3;
      normal: Vec3;
      whole: Float;
      radius: Float;
      u: Pair;
    }): Vec3 => {
      const { geometry, objects } = this;
      const offAxis = sampleFalloff(u[1]);
      const sum = variable(ZERO);
      forEachNearbyHit(
        geometry,
        intersectorOf(geometry),
        { point, normal, radius, offAxis, u: u[0] },
        (hit, misWeight) => {
          const nearness = safeDivide(falloff(div(length(sub(hit.point, point)), radius)), falloff(offAxis));
          const outward = select(hit.isFront, hit.interpolatedNormal, neg(hit.interpolatedNormal));
          sum.value = add(sum.value, select(eq(objects.wholeOf(hit), whole), mul(outward, misWeight, nearness), ZERO));
        },
      );
      return sum.value;
    },
  );
}
