// What happens to a path at a surface that it does not go straight through.
import { along, and, clamp, div, dot, gt, le, lt, max, maxComponent, mul, neg, not, or } from "../../lanes/index.ts";
import { select, unit, when, ZERO, type Symbolic, type Vec3 } from "../../lanes/index.ts";
import type { Intersect } from "../aggregates/crossings.ts";
import { NO_SAMPLE } from "../base/bsdf.ts";
import { offsetAbove, type Intersection, type SurfaceInteraction } from "../base/interaction.ts";
import { lightSampleFrom } from "../base/path-state.ts";
import { FAR } from "../base/ray.ts";
import type { SampleSets, VertexSamples } from "../base/sampler.ts";
import type { ClosureSum } from "../bsdfs/closures.ts";
import { chooseFolding } from "../bsdfs/presence.ts";
import type { Accumulator } from "../film/accumulator.ts";
import type { LightSampler } from "../lights/light-sampler.ts";
import { findExit, type Entering } from "../subsurface/index.ts";
import type { World } from "../world.ts";
import { afterBounce } from "./bounces.ts";
import { isOnItsSide, type DirectLight } from "./direct-light.ts";
import { isOcclusionRay, NO_AMBIENT_LIGHT, sampleAmbientLight } from "./fast-gi.ts";
import { cutsHolesAfter } from "./holdouts.ts";
import type { Path, PathVariables } from "./path-record.ts";
import { alphaOfPdf, regularisationOf } from "./regularisation.ts";
import { survivalOf } from "./roulette.ts";

/** What the integrator takes from a hit's BSDF. */
const NO_SCATTERING = {
  toLight: { value: ZERO, pdf: 0, isTransmission: false },
  ambient: NO_AMBIENT_LIGHT,
  sample: NO_SAMPLE,
  albedo: ZERO,
  isSpecular: false,
};
type Scattering = Symbolic<typeof NO_SCATTERING>;

export class SurfaceScattering {
  constructor(
    private readonly world: World,
    private readonly state: PathVariables,
    private readonly lights: LightSampler,
    private readonly directLight: DirectLight,
    private readonly accumulator: Accumulator,
    private readonly intersect: Intersect,
  ) {}

  /** Samples a light, and gives the path its next ray or ends it. */
  scatter(
    path: Path,
    intersection: Intersection,
    hit: SurfaceInteraction,
    u: VertexSamples,
    samplesOf: SampleSets,
  ): void {
    const { data, geometry, materials, environment, volumes, linking } = this.world;
    const { settings } = data;
    const { fastGi } = settings;

    // Sample a light for next-event estimation.
    const normal = materials.shadingNormal(hit);
    const isOpaque = le(materials.properties.at(hit.entry).transmission ?? 0, 0);
    const receiver = { point: offsetAbove(hit), normal: select(isOpaque, normal, ZERO), epsilon: mul(hit.epsilon, 2) };
    const light = this.lights.sample({ ...receiver, path: lightSampleFrom(path.state) }, u);

    // Evaluate the BSDF toward the light, and sample it for the next direction.
    const regularisation = regularisationOf(settings);
    const lightAlpha = select(light.isDelta, regularisation.deltaLightAlpha, 0);
    const visibility = this.directLight.visibilityOf(light);
    const point = { hit, direction: path.direction, normal, minAlpha: path.minAlpha };
    const scatteringOf = (bsdf: ClosureSum): Scattering => ({
      toLight: {
        value: bsdf.eval(light.wi, lightAlpha, visibility),
        pdf: bsdf.pdf(light.wi, lightAlpha),
        isTransmission: bsdf.transmits(light.wi),
      },
      ambient: sampleAmbientLight(fastGi, bsdf, normal, u.bsdf),
      sample: bsdf.sample(u.bsdf, u.lobe),
      albedo: bsdf.albedo,
      isSpecular: bsdf.isSpecular,
    });
    const scattering = chooseFolding([
      [not(path.isLeavingBody), () => materials.withBsdf(point, NO_SCATTERING as Scattering, scatteringOf)],
      [path.isLeavingBody, () => scatteringOf(materials.exitBsdf(point))],
    ])!;
    const { sample } = scattering;
    const direction = unit(sample.wi);
    const goesBehind = or(
      and(sample.isAnySide, lt(dot(direction, hit.normal), 0)),
      and(not(sample.isAnySide), sample.isTransmission),
    );

    // Update the throughput, and end the path by Russian roulette.
    const throughput = mul(path.throughput, sample.weight);
    const pSurvive = survivalOf(throughput, path.state.depth, environment.isUnsampled);
    this.state.isAlive.value = and(isOnItsSide(hit, direction, goesBehind), lt(u.roulette, pSurvive));

    // Spawn the next ray.
    const state = afterBounce(path.state, sample);
    this.state.path.value = {
      ...geometry.spawn(hit, direction, goesBehind),
      direction,
      after: 0,
      reach: select(isOcclusionRay(state, fastGi), fastGi?.distance ?? FAR, FAR),
      moved: 0,
      state,
      scattered: sample,
      receiver,
      membership: linking?.at(hit).membership ?? 0,
      throughput: mul(throughput, div(1, pSurvive)),
      boost: mul(path.boost, pSurvive),
      length: path.length,
      blur: path.blur,
      spread: select(sample.isDiffuse, 1, clamp(alphaOfPdf(sample.pdf), path.spread, 1)),
      medium: materials.tints.after(path.medium, hit, goesBehind),
      stack: volumes?.beyond(path.stack, hit, goesBehind) ?? [],
      isLeavingBody: false,
      minAlpha: regularisation.isOn ? max(path.minAlpha, regularisation.alphaAfter(sample.pdf)) : 0,
      cutsHoles: cutsHolesAfter(path, sample, settings),
      isSpecular: and(path.isSpecular, scattering.isSpecular),
      isNoiseFree: false,
      aovWeight: this.writeAovs(path, scattering, normal),
    };

    // Trace shadow rays last, when the least state is live.
    this.directLight.add(path, hit, light, scattering.toLight, u.roulette);
    if (fastGi?.method === "add") this.directLight.addAmbient(path, hit, scattering.ambient, fastGi.distance);

    // A sample that goes under the surface is no bounce, and takes the place of that ray.
    when(materials.hasSubsurface && or(sample.subsurface.isWalk, sample.subsurface.isDiffusion), () => {
      const entering = { hit, intersection, sample, direction, state: path.state, throughput };
      this.state.isAlive.value = false;
      when(gt(maxComponent(throughput), 0), () => this.goUnder(path, entering, samplesOf("subsurface")));
    });
  }

  /** Gives the path its exit as a hit, with a short ray that arrives there from outside. */
  private goUnder(path: Path, entering: Entering, u: VertexSamples): void {
    const { point, normal, epsilon, intersection, weight } = findExit(this.world, this.intersect, entering, u);
    const distance = mul(epsilon, 8);
    this.state.intersection.value = { ...intersection, distance };
    this.state.isAlive.value = gt(maxComponent(weight), 0);
    this.state.path.value = {
      ...path,
      origin: along(point, normal, distance),
      direction: neg(normal),
      after: 0,
      throughput: mul(entering.throughput, weight),
      isLeavingBody: true,
      cutsHoles: false,
      isSpecular: false,
      isNoiseFree: false,
      aovWeight: ZERO,
    };
  }

  /** Writes the denoiser's AOVs at the first surface that is not specular, and returns the path's new `aovWeight`. */
  private writeAovs({ aovWeight, length }: Path, { albedo, isSpecular, sample }: Scattering, normal: Vec3): Vec3 {
    const isPending = gt(maxComponent(aovWeight), 0);
    this.accumulator.addAovs(and(isPending, not(isSpecular)), {
      albedo: mul(aovWeight, albedo),
      normal,
      depth: length,
    });
    this.accumulator.addAovs(and(isPending, isSpecular, sample.isFaintReflection), { unguided: 1 });
    return select(and(isSpecular, not(sample.isFaintReflection)), mul(aovWeight, albedo), ZERO);
  }
}
