// Next-event estimation. Light sampling and BSDF sampling are combined by multiple importance sampling (MIS) with the
// power heuristic (Veach 1997).
import { abs, add, and, choose, clamp, div, dot, gt, lt, maxComponent, mul, not, ONE, or } from "../../lanes/index.ts";
import { procedure, select, square, when, ZERO } from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import type { Intersect } from "../aggregates/crossings.ts";
import type { Evaluation } from "../base/bsdf.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import type { LightId } from "../base/light.ts";
import type { Transparency } from "../base/observer.ts";
import type { BounceVisibility } from "../base/path-state.ts";
import { NO_SOURCE } from "../base/ray.ts";
import type { Accumulator } from "../film/accumulator.ts";
import type { PickedLight } from "../lights/light-sampler.ts";
import { shadowRay } from "../lights/shadow-ray.ts";
import type { World } from "../world.ts";
import type { Path } from "./path-record.ts";
import { shadowSurvivalOf } from "./roulette.ts";
import { shadowTransmittance, type ShadowQuery } from "./visibility.ts";

/** A BSDF in the direction of a light. */
export interface TowardLight {
  value: Vec3;
  pdf: Float;
  isTransmission: Mask;
}

/** What a point does with a light sample, and which groups it is in. */
interface LitPoint {
  value: Vec3;
  misWeight: Float;
  membership: Float;
}

/** pdf² / (pdf² + otherPdf²), arranged so that no square overflows. */
export const powerHeuristic = (pdf: Float, otherPdf: Float): Float =>
  otherPdf === 0 ? 1 : clamp(div(1, add(1, square(div(otherPdf, pdf)))), 0, 1);

/** A shading normal can send a ray to the wrong side of the geometric surface. */
export const isOnItsSide = (hit: SurfaceInteraction, wi: Vec3, isTransmission: Mask): Mask =>
  gt(mul(dot(wi, hit.normal), select(isTransmission, -1, 1)), 0);

export class DirectLight {
  private readonly transmittanceOf: (shadow: ShadowQuery) => Vec3;

  constructor(
    private readonly world: World,
    intersect: Intersect,
    private readonly accumulator: Accumulator,
  ) {
    const transmittanceOf = (shadow: ShadowQuery): Vec3 => shadowTransmittance(world, intersect, shadow);
    // With volumes, shadow rays start in two places.
    this.transmittanceOf = world.volumes ? procedure(transmittanceOf) : transmittanceOf;
  }

  /** The kinds of lobe that a light shines on. An emissive object shines on those whose rays can meet it. */
  visibilityOf({ visibility, target }: PickedLight): BounceVisibility | undefined {
    const { data, materials } = this.world;
    const rows = target.ids.map(({ type, owner }: LightId) => {
      if (type !== "shape" && type !== "mesh") return { diffuse: true, glossy: true, transmission: true, volume: true };
      const surface = materials.properties.staticRows[type === "mesh" ? data.staticScene.surfaceOfMesh(owner) : owner];
      const { isHiddenFromDiffuse, isHiddenFromGlossy, isHiddenFromTransmission, isHiddenFromVolume } = surface;
      return {
        diffuse: !isHiddenFromDiffuse,
        glossy: !isHiddenFromGlossy,
        transmission: !isHiddenFromTransmission,
        volume: !isHiddenFromVolume,
      };
    });
    if (rows.every((row) => Object.values(row).every(Boolean))) return visibility;
    const table = data.table(() => rows);
    const ofObject = table.at({ index: target.index, among: table.allRows });
    const shinesOn = (kind: keyof BounceVisibility): Mask => and(ofObject[kind], visibility?.[kind] ?? true);
    return {
      diffuse: shinesOn("diffuse"),
      glossy: shinesOn("glossy"),
      transmission: shinesOn("transmission"),
      volume: shinesOn("volume"),
    };
  }

  add(path: Path, hit: SurfaceInteraction, light: PickedLight, bsdf: TowardLight, uRoulette: Float): void {
    const { geometry, volumes, linking } = this.world;
    // BSDF sampling cannot find a delta light, or one on the wrong side of the geometric surface.
    const isOnlyStrategy = or(light.isDelta, not(isOnItsSide(hit, light.wi, bsdf.isTransmission)));
    const misWeight = select(isOnlyStrategy, 1, powerHeuristic(light.pdf, bsdf.pdf));
    const lit = { value: bsdf.value, misWeight, membership: linking?.at(hit).membership ?? 0 };
    this.addShadowed(path, light, lit, uRoulette, () => ({
      ...shadowRay(geometry, hit, light.wi, light.tMax, bsdf.isTransmission),
      stack: volumes?.beyond(path.stack, hit, bsdf.isTransmission) ?? [],
    }));
  }

  /** `phase` has σs times the phase function, over the pdf of the point. */
  addInMedium(path: Path, origin: Vec3, light: PickedLight, phase: Evaluation, uRoulette: Float): void {
    const misWeight = select(light.isDelta, 1, powerHeuristic(light.pdf, phase.pdf));
    const lit = { value: phase.value, misWeight, membership: this.world.linking?.membershipIn(path.stack) ?? 0 };
    this.addShadowed(path, light, lit, uRoulette, () => ({
      ray: { origin, direction: light.wi, source: NO_SOURCE },
      tMax: light.tMax,
      stack: path.stack,
    }));
  }

  private addShadowed(
    path: Path,
    light: PickedLight,
    { value, misWeight, membership }: LitPoint,
    uRoulette: Float,
    shadowOf: () => Pick<ShadowQuery, "ray" | "tMax" | "stack">,
  ): void {
    const { data, materials, lamps, linking, observer } = this.world;
    const { isCatchersOnly } = this.accumulator;
    const emitter = linking?.emitterOf(light.target);
    const isLit = !emitter || linking!.shinesOn(emitter, membership, isCatchersOnly);
    // With a rule for blockers, the MIS weight depends on what the shadow ray crosses.
    const hasRule = !!emitter && gt(emitter.blockers, 0);
    const exemption = this.exemptionFor(emitter?.blockers ?? 0, select(hasRule, misWeight, 1));
    const unoccluded = select(isLit, mul(path.throughput, value, light.weight, select(hasRule, 1, misWeight)), ZERO);
    const brightness = maxComponent(lamps.subtracts ? abs(unoccluded) : unoccluded);
    const pTrace = shadowSurvivalOf(brightness, data.settings);
    when(and(gt(brightness, 0), pTrace === 1 || lt(uRoulette, pTrace)), () => {
      const shadow = shadowOf();
      const transmittance = choose(mul(ONE, select(hasRule, misWeight, 1)), [
        [light.castsShadow ?? true, () => this.transmittanceOf({ ...shadow, ...exemption, path: path.state })],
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
      const transmittance = this.transmittanceOf({
        ...shadow,
        ...this.exemptionFor(0, 1),
        stack: path.stack,
        path: path.state,
      });
      this.addRadiance(path, mul(path.throughput, value, transmittance));
    });
  }

  private exemptionFor(blockers: Float, misWeight: Float): Pick<ShadowQuery, "exemption"> {
    const { linking } = this.world;
    if (!linking?.hasBlockerRules && !linking?.hasCatchers) return {};
    return { exemption: { blockers, misWeight, isCatchersOnly: this.accumulator.isCatchersOnly } };
  }

  private addRadiance({ state, boost }: Path, radiance: Vec3): void {
    this.accumulator.addRadiance(radiance, { isIndirect: gt(state.depth, 0), boost });
  }
}
