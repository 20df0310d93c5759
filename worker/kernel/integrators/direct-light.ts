// Next-event estimation. Light sampling and BSDF sampling are combined by multiple importance sampling (MIS) with the
// power heuristic (Veach 1997).
import { abs, add, and, choose, clamp, div, dot, gt, lt, maxComponent, mul, not, ONE, or } from "../../lanes/index.ts";
import { select, square, when } from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import type { Intersect } from "../aggregates/crossings.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import type { LightId } from "../base/light.ts";
import type { Transparency } from "../base/observer.ts";
import type { BounceVisibility } from "../base/path-state.ts";
import type { Accumulator } from "../film/accumulator.ts";
import type { PickedLight } from "../lights/light-sampler.ts";
import { shadowRay } from "../lights/shadow-ray.ts";
import type { World } from "../world.ts";
import type { Path } from "./path-record.ts";
import { shadowSurvivalOf } from "./roulette.ts";
import { shadowTransmittance } from "./visibility.ts";

/** A BSDF in the direction of a light. */
export interface TowardLight {
  value: Vec3;
  pdf: Float;
  isTransmission: Mask;
}

/** pdf² / (pdf² + otherPdf²), arranged so that no square overflows. */
export const powerHeuristic = (pdf: Float, otherPdf: Float): Float =>
  otherPdf === 0 ? 1 : clamp(div(1, add(1, square(div(otherPdf, pdf)))), 0, 1);

/** A shading normal can send a ray to the wrong side of the geometric surface. */
export const isOnItsSide = (hit: SurfaceInteraction, wi: Vec3, isTransmission: Mask): Mask =>
  gt(mul(dot(wi, hit.normal), select(isTransmission, -1, 1)), 0);

export class DirectLight {
  constructor(
    private readonly world: World,
    private readonly intersect: Intersect,
    private readonly accumulator: Accumulator,
  ) {}

  /** The kinds of lobe that a light shines on. An emissive object shines on those whose rays can meet it. */
  visibilityOf({ visibility, target }: PickedLight): BounceVisibility | undefined {
    const { data, materials } = this.world;
    const rows = target.ids.map(({ type, owner }: LightId) => {
      if (type !== "shape" && type !== "mesh") return { diffuse: true, glossy: true, transmission: true };
      const surface = materials.properties.staticRows[type === "mesh" ? data.staticScene.surfaceOfMesh(owner) : owner];
      const { isHiddenFromDiffuse, isHiddenFromGlossy, isHiddenFromTransmission } = surface;
      return { diffuse: !isHiddenFromDiffuse, glossy: !isHiddenFromGlossy, transmission: !isHiddenFromTransmission };
    });
    if (rows.every((row) => row.diffuse && row.glossy && row.transmission)) return visibility;
    const table = data.table(() => rows);
    const ofObject = table.at({ index: target.index, among: table.allRows });
    const shinesOn = (kind: keyof BounceVisibility): Mask => and(ofObject[kind], visibility?.[kind] ?? true);
    return { diffuse: shinesOn("diffuse"), glossy: shinesOn("glossy"), transmission: shinesOn("transmission") };
  }

  add(path: Path, hit: SurfaceInteraction, light: PickedLight, bsdf: TowardLight, uRoulette: Float): void {
    const { data, geometry, materials, lamps, observer } = this.world;
    // BSDF sampling cannot find a delta light, or one on the wrong side of the geometric surface.
    const isOnlyStrategy = or(light.isDelta, not(isOnItsSide(hit, light.wi, bsdf.isTransmission)));
    const misWeight = select(isOnlyStrategy, 1, powerHeuristic(light.pdf, bsdf.pdf));
    const unoccluded = mul(path.throughput, bsdf.value, light.weight, misWeight);
    const brightness = maxComponent(lamps.subtracts ? abs(unoccluded) : unoccluded);
    const pTrace = shadowSurvivalOf(brightness, data.settings);
    when(and(gt(brightness, 0), pTrace === 1 || lt(uRoulette, pTrace)), () => {
      const shadow = shadowRay(geometry, hit, light.wi, light.tMax, bsdf.isTransmission);
      const transmittance = choose(ONE, [
        [light.castsShadow ?? true, () => shadowTransmittance(this.world, this.intersect, shadow, path.state)],
      ]);
      const transparencyOf: Transparency = (blocker) =>
        maxComponent(materials.passThrough(blocker, light.wi).transmittance);
      observer?.shadowRay(shadow.ray, shadow.tMax, light.target, transmittance, transparencyOf);
      this.addRadiance(path, mul(unoccluded, transmittance, div(1, pTrace)));
    });
  }

  /** Adds light that arrives from `wi` unless something lies within `distance`. */
  addAmbient(path: Path, hit: SurfaceInteraction, { wi, value }: Record<"wi" | "value", Vec3>, distance: number): void {
    when(gt(maxComponent(value), 0), () => {
      const shadow = shadowRay(this.world.geometry, hit, wi, distance);
      const transmittance = shadowTransmittance(this.world, this.intersect, shadow, path.state);
      this.addRadiance(path, mul(path.throughput, value, transmittance));
    });
  }

  private addRadiance({ state, boost }: Path, radiance: Vec3): void {
    this.accumulator.addRadiance(radiance, { isIndirect: gt(state.depth, 0), boost });
  }
}
