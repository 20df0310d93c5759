// What media do to a path on its way to a surface. Light is sampled once for every segment, whether or not the path
// then scatters there, so thin fog shows its light shafts in every sample.
import { add, along, and, choose, clamp, div, dot, gt, lt, max, mean, mul, not, ONE, or } from "../../lanes/index.ts";
import { rebuild, safeDivide, select, sub, termsOf, when, ZERO } from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import { withDefaults } from "../base/bsdf.ts";
import type { Receiver } from "../base/light.ts";
import { lightSampleFrom } from "../base/path-state.ts";
import { FAR, NO_SOURCE } from "../base/ray.ts";
import type { SampleSets, VertexSamples } from "../base/sampler.ts";
import { NO_SCATTER_POINT, type ScatterPoint, type SegmentSample } from "../base/volume.ts";
import type { Accumulator } from "../film/accumulator.ts";
import type { LightSampler } from "../lights/light-sampler.ts";
import { remapSample } from "../samplers/warps.ts";
import { EquiangularSampler } from "../volumes/equiangular.ts";
import type { VolumeRay, Volumes } from "../volumes/index.ts";
import { evaluatePhase, samplePhase } from "../volumes/phase.ts";
import type { World } from "../world.ts";
import { afterVolumeBounce, mayScatter } from "./bounces.ts";
import type { DirectLight } from "./direct-light.ts";
import { isOcclusionRay } from "./fast-gi.ts";
import type { Path, PathVariables } from "./path-record.ts";
import { regularisationOf } from "./regularisation.ts";
import { survivalOf } from "./roulette.ts";

/** Estimates of light are rough, so each of the two points that light may be sampled from keeps this probability. */
const MIN_PROBABILITY = 0.05;
/** Through a medium that transmits less than this, the denoiser's guides do not wait for a surface. */
const MIN_GUIDE_TRANSMITTANCE = 0.1;

/** What has changed for a path that `isTransmitted`, and so goes on to its surface. */
export type Transmitted = Pick<Path, "throughput" | "boost" | "isNoiseFree" | "aovWeight"> & { isTransmitted: Mask };

/** The part of a path's ray that it has not yet travelled, up to `distance` from its origin. */
export const segmentOf = ({ origin, direction, after, stack, state }: Path, distance: Float): VolumeRay => ({
  origin: along(origin, direction, after),
  direction,
  length: max(0, sub(distance, after)),
  stack,
  path: state,
});

const receiverAt = ({ origin, direction }: VolumeRay, distance: Float): Receiver => ({
  point: along(origin, direction, distance),
  normal: ZERO,
  epsilon: 0,
});

export class VolumeScattering {
  private readonly equiangular: EquiangularSampler;

  constructor(
    private readonly world: World,
    private readonly state: PathVariables,
    private readonly lights: LightSampler,
    private readonly directLight: DirectLight,
    private readonly accumulator: Accumulator,
    private readonly volumes: Volumes,
  ) {
    this.equiangular = new EquiangularSampler(world.data, (posed) => lights.clustersIn(posed));
  }

  /** Takes a path up to `distance` along its ray. */
  cross(path: Path, distance: Float, samplesOf: SampleSets): Transmitted {
    const { throughput, boost, isNoiseFree, aovWeight } = path;
    const untouched: Transmitted = { throughput, boost, isNoiseFree, aovWeight, isTransmitted: true };
    const isInMedium = and(this.volumes.isInMedium(path.stack), not(path.isLeavingBody));
    return choose(untouched, [[isInMedium, () => this.crossMedia(path, segmentOf(path, distance), samplesOf)]]);
  }

  private crossMedia(path: Path, ray: VolumeRay, samplesOf: SampleSets): Transmitted {
    const u = samplesOf("volume");
    const more = samplesOf("segment");
    const { settings } = this.world.data;
    const { throughput, state, boost } = path;
    const towardLights = this.equiangular.sample(ray, ray.length, more.bsdf[0]);
    const segment = this.volumes.sample(ray, {
      throughput,
      askedDistance: towardLights.distance,
      u: { distance: u.lobe, pick: more.light, phase: more.lightTriangle, roulette: more.roulette },
    });
    if (segment.emission.some((part) => part !== 0))
      this.accumulator.addRadiance(mul(throughput, segment.emission), { isIndirect: gt(state.depth, 1), boost });

    // Choose between scattering and going on, by the light that each could bring.
    const mayBounce = and(mayScatter(state, settings), not(isOcclusionRay(state, settings.fastGi)));
    const scattered = dot(throughput, segment.scattered);
    const isScattering = scattered !== 0 && and(mayBounce, gt(scattered, 0));
    const transmitted = dot(throughput, segment.transmittance);
    const pScatter = select(isScattering, div(scattered, add(scattered, transmitted)), 0);
    const scatters = isScattering !== false && lt(u.roulette, pScatter);
    when(isScattering, () => this.addDirectLight(path, ray, segment, towardLights.total, u, more.lobe));

    when(scatters, () =>
      this.scatter(path, ray, segment, pScatter, { ...u, roulette: remapSample(u.roulette, pScatter) }),
    );
    return {
      throughput: mul(throughput, segment.transmittance, div(1, sub(1, pScatter))),
      // Cycles goes on with a probability of the transmittance, whatever the medium's albedo.
      boost: select(isScattering, div(mul(boost, sub(1, pScatter)), max(1e-6, mean(segment.transmittance))), boost),
      isNoiseFree: false,
      aovWeight: this.writeAovs(path, ray, segment, scatters),
      isTransmitted: and(not(scatters), gt(transmitted, 0)),
    };
  }

  private scatter(path: Path, ray: VolumeRay, segment: SegmentSample, pScatter: Float, u: VertexSamples): void {
    const { data, environment, linking } = this.world;
    const { distance, phase, scattering } = segment.drawn;
    const direction = samplePhase(phase, ray.direction, u.bsdf);
    const { value, pdf } = evaluatePhase(phase, dot(direction, ray.direction));
    const weight = div(safeDivide(value, pdf), mul(pdfOf(segment.drawn, segment, path.throughput), pScatter));
    const throughput = mul(path.throughput, scattering, weight);
    const pSurvive = survivalOf(throughput, path.state.depth, environment.isUnsampled);
    const receiver = receiverAt(ray, distance);
    const regularisation = regularisationOf(data.settings);
    this.state.isAlive.value = lt(u.roulette, pSurvive);
    this.state.path.value = {
      ...path,
      origin: receiver.point,
      direction,
      after: 0,
      source: NO_SOURCE,
      reach: FAR,
      moved: 0,
      state: afterVolumeBounce(path.state),
      scattered: withDefaults({ wi: direction, weight: ONE, pdf: mul(pdf, scatterRateOf(segment)) }),
      receiver,
      membership: linking?.membershipIn(path.stack) ?? 0,
      throughput: mul(throughput, div(1, pSurvive)),
      boost: div(mul(path.boost, pSurvive, pScatter), scatterRateOf(segment)),
      length: add(path.length, distance),
      blur: add(path.blur, mul(path.spread, distance)),
      spread: 1,
      minAlpha: regularisation.isOn ? max(path.minAlpha, regularisation.alphaAfter(pdf)) : 0,
      cutsHoles: false,
      isSpecular: false,
      isNoiseFree: false,
      aovWeight: ZERO,
    };
  }

  /**
   * Of the point that the media drew and the one that the lights asked for, it resamples one by the light that it may
   * get. Each is weighted by the balance heuristic.
   */
  private addDirectLight(
    path: Path,
    ray: VolumeRay,
    segment: SegmentSample,
    totalIrradiance: Float,
    u: VertexSamples,
    uPick: Float,
  ): void {
    const points = [segment.drawn, segment.asked];
    const irradiances = this.equiangular.irradianceAt(points.map(({ distance }) => receiverAt(ray, distance).point));
    const [drawn, asked] = points.map((point, at) => {
      const pdfSum = add(pdfOf(point, segment, path.throughput), safeDivide(irradiances[at], totalIrradiance));
      const isDrawn = at === 0 || gt(totalIrradiance, 0);
      return { ...point, scattering: mul(point.scattering, select(isDrawn, safeDivide(1, pdfSum), 0)) };
    });
    const [ofDrawn, ofAsked] = [drawn, asked].map(({ scattering }) => dot(path.throughput, scattering));
    const [litDrawn, litAsked] = [ofDrawn, ofAsked].map((weight, at) =>
      mul(weight, add(irradiances[at], this.equiangular.distantIrradiance)),
    );
    const share = clamp(safeDivide(litAsked, add(litDrawn, litAsked)), MIN_PROBABILITY, 1 - MIN_PROBABILITY);
    const pAsked = select(gt(ofAsked, 0), share, 0);
    const takesAsked = pAsked !== 0 && lt(uPick, pAsked);
    const { distance, scattering, phase } = either(takesAsked, asked, drawn);

    const receiver = receiverAt(ray, distance);
    const light = this.lights.sample({ ...receiver, path: lightSampleFrom(path.state) }, u);
    const { value, pdf } = evaluatePhase(phase, dot(light.wi, ray.direction));
    const isLit = this.directLight.visibilityOf(light)?.volume ?? true;
    const pPoint = select(takesAsked, pAsked, sub(1, pAsked));
    const weight = select(isLit, div(value, pPoint), 0);
    // For a local light, Cycles takes each of the two points half of the time.
    const boost = mul(path.boost, pPoint, select(lt(light.tMax, FAR / 2), 2, 1));
    const toLight = { value: mul(scattering, weight), pdf: mul(pdf, scatterRateOf(segment)) };
    this.directLight.addInMedium({ ...path, boost }, receiver.point, light, toLight, u.roulette);
  }

  /** The guides come from the surface behind, and a medium only fades its albedo. Returns the path's new `aovWeight`. */
  private writeAovs({ aovWeight, length }: Path, ray: VolumeRay, segment: SegmentSample, scatters: Mask): Vec3 {
    const { transmittance, scattered, drawn } = segment;
    const isPending = gt(mean(aovWeight), 0);
    const isOpaque = lt(mean(transmittance), MIN_GUIDE_TRANSMITTANCE);
    const albedo = mul(aovWeight, scattered);
    this.accumulator.addAovs(and(isPending, isOpaque), { albedo, depth: add(length, drawn.distance) });
    this.accumulator.addAovs(and(isPending, not(isOpaque), not(scatters)), { albedo });
    this.accumulator.addAovs(and(isPending, not(isOpaque), scatters), { unguided: 1 });
    return select(or(isOpaque, scatters), ZERO, mul(aovWeight, transmittance));
  }
}

const pdfOf = ({ scattering }: ScatterPoint, { scattered }: SegmentSample, throughput: Vec3): Float =>
  safeDivide(dot(throughput, scattering), dot(throughput, scattered));

/** About how often a phase function is sampled for each time that light is. MIS counts its pdf only so many times. */
const scatterRateOf = ({ transmittance }: SegmentSample): Float => clamp(sub(1, mean(transmittance)), 1e-3, 1);

function either(takesFirst: Mask, first: ScatterPoint, second: ScatterPoint): ScatterPoint {
  const [own, others] = [first, second].map((point) => termsOf(point, NO_SCATTER_POINT) as Float[]);
  return rebuild(
    NO_SCATTER_POINT,
    own.map((term, at) => select(takesFirst, term, others[at])),
  );
}
