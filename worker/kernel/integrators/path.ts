// Unidirectional path tracing with next-event estimation.
import { add, along, and, clamp, div, ge, gt, le, lt, max, maxComponent, mean, min, mul } from "../../lanes/index.ts";
import { not, ONE, or, procedure, select, sub, unit, variable, when, ZERO } from "../../lanes/index.ts";
import type { Float, Mask, Symbolic, Vec3 } from "../../lanes/index.ts";
import { intersectorOf, type Intersect } from "../aggregates/crossings.ts";
import { DELTA_PDF, NO_SAMPLE } from "../base/bsdf.ts";
import { IntersectionVariable, offsetAbove } from "../base/interaction.ts";
import type { Intersection, SurfaceInteraction } from "../base/interaction.ts";
import type { Media } from "../base/medium.ts";
import { lightSampleFrom } from "../base/path-state.ts";
import { FAR, NO_SOURCE, type Ray } from "../base/ray.ts";
import type { VertexSamples } from "../base/sampler.ts";
import type { Assets } from "../data/assets.ts";
import type { Accumulator } from "../film/accumulator.ts";
import type { Overlay } from "../film/overlay.ts";
import { LightSampler } from "../lights/light-sampler.ts";
import { MeshLights } from "../lights/mesh-lights.ts";
import { ShapeLights } from "../lights/shape-lights.ts";
import { mayBeHidden } from "../materials/index.ts";
import { absorbingMedia } from "../media/absorbing.ts";
import { remapSample } from "../samplers/warps.ts";
import type { World } from "../world.ts";
import { afterBounce, afterPass, completed, mayGoOn, mayScatter } from "./bounces.ts";
import { DirectLight, isOnItsSide, powerHeuristic } from "./direct-light.ts";
import { isOcclusionRay, NO_AMBIENT_LIGHT, sampleAmbientLight } from "./fast-gi.ts";
import { cutHole, cutsHolesAfter, hasTransparentGlass } from "./holdouts.ts";
import { cameraPath, type Path } from "./path-record.ts";
import { regularisationOf } from "./regularisation.ts";
import { boostToScatter, survivalOf } from "./roulette.ts";

/** What the integrator takes from a hit's BSDF. */
const NO_SCATTERING = {
  toLight: { value: ZERO, pdf: 0, isTransmission: false },
  ambient: NO_AMBIENT_LIGHT,
  sample: NO_SAMPLE,
  albedo: ZERO,
  isSpecular: false,
};
type Scattering = Symbolic<typeof NO_SCATTERING>;

/** The rays of one path, those that pass straight through surfaces included, on top of any `transparentBounces`. */
const MAX_VERTICES = 256;
/** An observer is told that a bounce is specular if its lobe is within about 3°. */
const MIN_SPECULAR_PDF = 100;

/** Traces one path for each lane, a ray at a time, so that the caller can start a new path wherever one has ended. */
export class PathIntegrator {
  private readonly lights: LightSampler;
  private readonly directLight: DirectLight;
  private readonly media: Media;
  private readonly intersect: Intersect;
  private readonly path = variable<Path>(cameraPath({ origin: ZERO, direction: ZERO }, FAR, ONE));
  private readonly isAlive = variable(false);
  private readonly intersection: IntersectionVariable;

  constructor(
    private readonly world: World,
    assets: Assets,
    private readonly accumulator: Accumulator,
  ) {
    const { data, geometry, materials, environment, deltaLights, lamps } = world;
    const emitters = [new ShapeLights(world), new MeshLights(world, assets)];
    this.lights = new LightSampler(data, [environment, deltaLights, ...emitters, lamps]);
    this.intersection = new IntersectionVariable(!!geometry.drawings);
    this.media = absorbingMedia(materials.properties);
    // Shadow rays through see-through surfaces need closest hits too, and a procedure keeps that to one copy.
    this.intersect = materials.mayPassLight ? procedure(intersectorOf(geometry)) : intersectorOf(geometry);
    this.directLight = new DirectLight(world, this.intersect, accumulator);
  }

  get hasEnded(): Mask {
    return not(this.isAlive.value);
  }

  start(ray: Ray & Record<"reach" | "weight", Float>, overlay: Overlay): void {
    this.path.value = cameraPath(ray, ray.reach, mul(ONE, overlay.transparency, ray.weight));
    if (overlay.radiance !== ZERO) this.accumulator.addRadiance(overlay.radiance, { isNoiseFree: true });
  }

  /** Traces the ray that ends at the path's `vertex`, counted from 1. A path that hits nothing ends. */
  trace(vertex: Float): void {
    const { geometry, observer } = this.world;
    const path = this.currentPath();

    // Find the closest hit, and add the lamps on the way to it.
    const { origin, direction, after, source, reach } = path;
    const ray = { origin, direction };
    const found = this.intersect({ ray: { ...ray, after, source }, tMax: reach });
    const isHit = geometry.isHit(found, reach);
    const intersection = reach === FAR ? found : { ...found, distance: select(isHit, found.distance, FAR) };
    observer?.ray(
      { ...ray, origin: along(ray.origin, ray.direction, after) },
      { ...intersection, distance: sub(intersection.distance, after) },
      { depth: sub(vertex, 1), throughput: path.throughput, isSpecular: ge(path.scattered.pdf, MIN_SPECULAR_PDF) },
    );
    const addLamp = this.addEmission.bind(this, path);
    this.lights.alongRay(path.receiver, { ...ray, after }, intersection.distance, path.state, addLamp, reach);

    this.intersection.value = intersection;
    this.isAlive.value = isHit;
    when(not(isHit), () => this.escape(path));
  }

  /** Shades the hit that `trace` found, which gives the path its next ray or ends it. */
  shade(vertex: Float, samples: VertexSamples): void {
    const { data, geometry, camera } = this.world;
    if (geometry.allSurfaces.length === 0) return;
    const path = this.currentPath();
    const intersection = this.intersection.value;
    this.isAlive.value = false;

    // Attenuate the throughput by the medium on the way.
    const distance = sub(intersection.distance, path.after);
    const throughput = mul(path.throughput, this.media.transmittance(path.medium, distance));
    const length = add(path.length, distance);
    const local = geometry.hit(path, intersection, camera.footprint(length));
    const hit = { ...local, distance: add(path.moved, local.distance), path: path.state };
    this.interact({ ...path, throughput, length }, intersection, hit, samples);
    this.isAlive.setIf(ge(vertex, MAX_VERTICES + (data.settings.transparentBounces ?? 0)), false);
  }

  /** The stored path, with a constant for each field that this scene never changes. */
  private currentPath(): Path {
    const { data, geometry, materials } = this.world;
    const { settings } = data;
    const path = this.path.value;
    const state = completed(path.state, settings);
    const mayHavePassed = materials.mayPassLight || materials.properties.staticRows.some(mayBeHidden);
    const isClipped = data.staticScene.pose.camera.far !== undefined || settings.fastGi?.method === "replace";
    return {
      ...path,
      state,
      after: geometry.keepsOrigins && mayHavePassed ? path.after : 0,
      source: geometry.skipsSources ? path.source : NO_SOURCE,
      reach: isClipped ? path.reach : FAR,
      minAlpha: regularisationOf(settings).isOn ? path.minAlpha : 0,
      cutsHoles: hasTransparentGlass(settings) ? path.cutsHoles : state.isCamera,
    };
  }

  private escape(path: Path): void {
    const { data, environment } = this.world;
    const { fastGi, opaqueSky } = data.settings;

    // Add the environment's radiance, weighted by MIS.
    const sky = environment.radiance(path.direction, path.state.isCamera, path.scattered, path.state);
    const factor = select(isOcclusionRay(path.state, fastGi), fastGi?.factor ?? 1, 1);
    const radiance = select(hasTransparentGlass(data.settings) && path.cutsHoles, ZERO, mul(sky, factor));
    this.addEmission(path, radiance, this.lights.pdf(path.receiver, path.direction));

    // Write the AOVs of the background.
    this.accumulator.addAovs(!opaqueSky && path.cutsHoles, { background: min(1, mean(path.throughput)) });
    this.accumulator.addAovs(not(path.isNoiseFree), { albedo: mul(path.aovWeight, clamp(radiance, 0, 1)) });
  }

  private interact(path: Path, intersection: Intersection, hit: SurfaceInteraction, u: VertexSamples): void {
    const { data, geometry, materials } = this.world;
    const { settings } = data;
    const properties = materials.properties.at(hit.entry);
    const surface = materials.passThrough(hit, path.direction, path.isSpecular);
    const isHidden = materials.isHiddenFrom(hit, path.state);
    const isHeldOut = and(properties.isHoldout, path.cutsHoles);
    const isShown = not(or(isHidden, isHeldOut));
    cutHole(this.accumulator, path, surface, isHeldOut, isHidden);

    // Add emission at the hit, weighted by MIS.
    when(and(properties.isEmissive, isShown), () =>
      this.addEmission(path, materials.emission(hit), this.lights.pdf(path.receiver, path.direction, hit)),
    );

    // Add an unlit surface's colour, which shows only along specular paths.
    const unlitColor = materials.unlitColor(hit);
    when(unlitColor !== ZERO && and(path.isSpecular, isShown), () =>
      this.addEmission(path, mul(unlitColor, surface.opacity), 0),
    );

    // Choose between passing straight through and scattering.
    const pPass = select(isHidden, 1, surface.pPass);
    const pass = (): void => {
      const { origin, after, moved } = geometry.continueThrough(path, intersection, hit);
      this.path.value = {
        ...path,
        origin,
        after,
        reach: sub(path.reach, moved),
        moved: add(path.moved, moved),
        state: afterPass(path.state, isHidden),
        throughput: mul(path.throughput, select(isHidden, ONE, div(surface.transmittance, pPass))),
        aovWeight: mul(path.aovWeight, select(or(isHidden, lt(surface.opacity, 1)), ONE, surface.transmittance)),
        isNoiseFree: and(path.isNoiseFree, ge(pPass, 1)),
      };
      this.isAlive.value = or(isHidden, mayGoOn(path.state, settings));
    };
    const scatter = (): void => {
      const throughput = mul(path.throughput, div(surface.bsdfWeight, sub(1, pPass)));
      const roulette = pPass === 0 ? u.roulette : remapSample(u.roulette, pPass);
      const isLast = or(isHeldOut, isOcclusionRay(path.state, settings.fastGi));
      when(and(mayScatter(path.state, settings), mayGoOn(path.state, settings), not(isLast)), () =>
        this.scatter({ ...path, throughput, boost: boostToScatter(path) }, hit, { ...u, roulette }),
      );
    };
    when(pPass !== 0 && lt(u.roulette, pPass), pass, scatter);
  }

  private scatter(path: Path, hit: SurfaceInteraction, u: VertexSamples): void {
    const { data, geometry, materials, environment } = this.world;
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
    const scattering = materials.withBsdf<Scattering>(point, NO_SCATTERING, (bsdf) => ({
      toLight: {
        value: bsdf.eval(light.wi, lightAlpha, visibility),
        pdf: bsdf.pdf(light.wi, lightAlpha),
        isTransmission: bsdf.transmits(light.wi),
      },
      ambient: sampleAmbientLight(fastGi, bsdf, normal, u.bsdf),
      sample: bsdf.sample(u.bsdf, u.lobe),
      albedo: bsdf.albedo,
      isSpecular: bsdf.isSpecular,
    }));
    const { sample } = scattering;
    const direction = unit(sample.wi);

    // Update the throughput, and end the path by Russian roulette.
    const throughput = mul(path.throughput, sample.weight);
    const pSurvive = survivalOf(throughput, path.state.depth, environment.isUnsampled);
    this.isAlive.value = and(isOnItsSide(hit, direction, sample.isTransmission), lt(u.roulette, pSurvive));

    // Spawn the next ray.
    const state = afterBounce(path.state, sample);
    this.path.value = {
      ...geometry.spawn(hit, direction, sample.isTransmission),
      direction,
      after: 0,
      reach: select(isOcclusionRay(state, fastGi), fastGi?.distance ?? FAR, FAR),
      moved: 0,
      state,
      scattered: sample,
      receiver,
      throughput: mul(throughput, div(1, pSurvive)),
      boost: mul(path.boost, pSurvive),
      length: path.length,
      medium: this.media.after(path.medium, hit, sample.isTransmission),
      minAlpha: regularisation.isOn ? max(path.minAlpha, regularisation.alphaAfter(sample.pdf)) : 0,
      cutsHoles: cutsHolesAfter(path, sample, settings),
      isSpecular: and(path.isSpecular, scattering.isSpecular),
      isNoiseFree: false,
      aovWeight: this.writeAovs(path, scattering, normal),
    };

    // Trace shadow rays last, when the least state is live.
    this.directLight.add(path, hit, light, scattering.toLight, u.roulette);
    if (fastGi?.method === "add") this.directLight.addAmbient(path, hit, scattering.ambient, fastGi.distance);
  }

  /** Adds light that BSDF sampling has found, and that light sampling would have found with `lightPdf`. */
  private addEmission(
    { scattered, throughput, isNoiseFree, state, boost }: Path,
    radiance: Vec3,
    lightPdf: Float,
  ): void {
    const misWeight = select(ge(scattered.pdf, DELTA_PDF), 1, powerHeuristic(scattered.pdf, lightPdf));
    const isIndirect = gt(state.depth, 1);
    this.accumulator.addRadiance(mul(throughput, radiance, misWeight), { isNoiseFree, isIndirect, boost });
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
