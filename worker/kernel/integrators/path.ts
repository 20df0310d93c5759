// Unidirectional path tracing with next-event estimation.
import { add, along, and, clamp, div, ge, gt, lt, mean, min, mul, not, ONE, or } from "../../lanes/index.ts";
import { procedure, select, sub, variable, when, ZERO } from "../../lanes/index.ts";
import type { Float, Mask, Variable, Vec3 } from "../../lanes/index.ts";
import { intersectorOf, type Intersect } from "../aggregates/crossings.ts";
import { DELTA_PDF } from "../base/bsdf.ts";
import { IntersectionVariable, type Intersection, type SurfaceInteraction } from "../base/interaction.ts";
import type { ShadowTarget } from "../base/observer.ts";
import { FAR, NO_SOURCE, type Ray } from "../base/ray.ts";
import type { SampleSets } from "../base/sampler.ts";
import type { Assets } from "../data/assets.ts";
import type { Accumulator } from "../film/accumulator.ts";
import type { Overlay } from "../film/overlay.ts";
import { LightSampler } from "../lights/light-sampler.ts";
import type { Emitter } from "../lights/linking.ts";
import { MeshLights } from "../lights/mesh-lights.ts";
import { ShapeLights } from "../lights/shape-lights.ts";
import { mayBeHidden } from "../materials/index.ts";
import { remapSample } from "../samplers/warps.ts";
import type { MediumStack } from "../volumes/stack.ts";
import type { World } from "../world.ts";
import { afterPass, completed, mayGoOn, mayScatter } from "./bounces.ts";
import { DirectLight, powerHeuristic } from "./direct-light.ts";
import { isOcclusionRay } from "./fast-gi.ts";
import { catchShadows, cutHole, hasTransparentGlass } from "./holdouts.ts";
import { cameraPath, type Path, type PathVariables } from "./path-record.ts";
import { regularisationOf } from "./regularisation.ts";
import { boostToScatter } from "./roulette.ts";
import { SurfaceScattering } from "./surface-scattering.ts";
import { segmentOf, VolumeScattering } from "./volume-scattering.ts";

/** The rays of one path, those that pass straight through surfaces included, on top of any `transparentBounces`. */
const MAX_VERTICES = 256;
/** An observer is told that a bounce is specular if its lobe is within about 3°. */
const MIN_SPECULAR_PDF = 100;

/** Traces one path for each lane, a ray at a time, so that the caller can start a new path wherever one has ended. */
export class PathIntegrator {
  private readonly lights: LightSampler;
  private readonly intersect: Intersect;
  private readonly state: PathVariables;
  private readonly cameraStack: Variable<MediumStack>;
  private readonly surfaceScattering: SurfaceScattering;
  private readonly volumeScattering?: VolumeScattering;

  constructor(
    private readonly world: World,
    assets: Assets,
    private readonly accumulator: Accumulator,
  ) {
    const { data, geometry, environment, deltaLights, lamps, volumes } = world;
    const emitters = [new ShapeLights(world), new MeshLights(world, assets)];
    const lights = new LightSampler(data, [environment, deltaLights, ...emitters, lamps]);
    const stack = volumes?.emptyStack ?? [];
    const state = {
      path: variable<Path>(cameraPath({ origin: ZERO, direction: ZERO }, FAR, ONE, stack)),
      isAlive: variable(false),
      intersection: new IntersectionVariable(!!geometry.drawings),
    };
    this.lights = lights;
    this.state = state;
    this.cameraStack = variable(stack);
    // Other rays may need closest hits too. A procedure keeps that to one copy, and the main loop compiles better.
    this.intersect = procedure(intersectorOf(geometry));
    const directLight = new DirectLight(world, this.intersect, accumulator);
    this.surfaceScattering = new SurfaceScattering(world, state, lights, directLight, accumulator, this.intersect);
    this.volumeScattering = volumes && new VolumeScattering(world, state, lights, directLight, accumulator, volumes);
  }

  get hasEnded(): Mask {
    return not(this.state.isAlive.value);
  }

  /** Whether `shade` has found the path's next hit too, so that it needs no `trace`. */
  get holdsHit(): Mask {
    return this.world.materials.hasSubsurface && and(this.state.isAlive.value, this.state.path.value.isLeavingBody);
  }

  /** Finds the volumes that the paths which follow start in. */
  locateCamera(origin: Vec3): void {
    this.cameraStack.value = this.world.volumes?.stackAt(origin, this.intersect) ?? [];
  }

  start(ray: Ray & Record<"reach" | "weight", Float>, overlay: Overlay): void {
    this.state.path.value = cameraPath(
      ray,
      ray.reach,
      mul(ONE, overlay.transparency, ray.weight),
      this.cameraStack.value,
    );
    if (overlay.radiance !== ZERO) this.accumulator.addRadiance(overlay.radiance, { isNoiseFree: true });
  }

  /** Traces the ray that ends at the path's `vertex`, counted from 1. One that hits nothing ends, unless in fog. */
  trace(vertex: Float): void {
    const { geometry, volumes, linking, observer } = this.world;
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
    const addLamp = (radiance: Vec3, pdf: Float, distance: Float, lamp: ShadowTarget): void => {
      const stack = volumes?.unlessEndless(path.stack, not(isHit)) ?? [];
      const transmittance = volumes?.transmittance(segmentOf({ ...path, stack }, min(distance, reach))) ?? ONE;
      this.addEmission(path, mul(radiance, transmittance), pdf, linking?.emitterOf(lamp));
    };
    this.lights.alongRay(path.receiver, { ...ray, after }, intersection.distance, path.state, addLamp, reach);

    this.state.intersection.value = intersection;
    const goesOn = !!volumes?.hasFog || isHit;
    this.state.isAlive.value = goesOn;
    when(not(goesOn), () => this.escape(path));
  }

  /** Shades the hit that `trace` found, which gives the path its next ray or ends it. */
  shade(vertex: Float, samplesOf: SampleSets): void {
    const { data, geometry, volumes } = this.world;
    const stored = this.currentPath();
    const intersection = this.state.intersection.value;
    const isHit = volumes?.hasFog ? geometry.isHit(intersection) : geometry.allSurfaces.length > 0;
    this.state.isAlive.value = false;

    // Cross the volumes on the way, in which the path may scatter instead.
    const inMedia = { ...stored, stack: volumes?.unlessEndless(stored.stack, not(isHit)) ?? [] };
    const distance = min(intersection.distance, stored.reach);
    const { isTransmitted = true, ...changed } = this.volumeScattering?.cross(inMedia, distance, samplesOf) ?? {};
    const path = { ...inMedia, ...changed };
    when(and(isTransmitted, isHit), () => this.shadeSurface(path, intersection, samplesOf));
    when(and(isTransmitted, !!volumes?.hasFog, not(isHit)), () => this.escape(path));
    this.state.isAlive.setIf(ge(vertex, MAX_VERTICES + (data.settings.transparentBounces ?? 0)), false);
  }

  private shadeSurface(path: Path, intersection: Intersection, samplesOf: SampleSets): void {
    const { geometry, materials, camera } = this.world;

    // Attenuate the throughput by the tinted glass on the way.
    const distance = sub(intersection.distance, path.after);
    const throughput = mul(path.throughput, materials.tints.transmittance(path.medium, distance));
    const length = add(path.length, distance);
    const local = geometry.hit(path, intersection, camera.footprint(length));
    const blur = add(path.blur, mul(path.spread, distance));
    const hit = { ...local, blur, distance: add(path.moved, local.distance), path: path.state };
    this.interact({ ...path, throughput, length, blur }, intersection, hit, samplesOf);
  }

  /** The stored path, with a constant for each field that this scene never changes. */
  private currentPath(): Path {
    const { data, geometry, materials, volumes } = this.world;
    const { settings } = data;
    const path = this.state.path.value;
    const state = completed(volumes ? path.state : { ...path.state, isVolumeScatter: false, volumeDepth: 0 }, settings);
    const isLeavingBody = materials.hasSubsurface && path.isLeavingBody;
    const mayHavePassed =
      !!this.accumulator.catcher || materials.mayPassLight || materials.properties.staticRows.some(mayBeHidden);
    const isClipped = data.staticScene.pose.camera.far !== undefined || settings.fastGi?.method === "replace";
    return {
      ...path,
      state,
      isLeavingBody,
      after: geometry.keepsOrigins && mayHavePassed ? path.after : 0,
      source: geometry.skipsSources ? path.source : NO_SOURCE,
      reach: isClipped ? path.reach : FAR,
      minAlpha: regularisationOf(settings).isOn ? path.minAlpha : 0,
      cutsHoles: hasTransparentGlass(settings) ? path.cutsHoles : and(state.isCamera, not(isLeavingBody)),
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

  private interact(path: Path, intersection: Intersection, hit: SurfaceInteraction, samplesOf: SampleSets): void {
    const { data, geometry, materials, volumes, linking } = this.world;
    const { settings } = data;
    const u = samplesOf("surface");
    // A path that comes out from under a surface has met it already, and only scatters.
    const isArriving = not(path.isLeavingBody);
    const properties = materials.properties.at(hit.entry);
    const surface = materials.passThrough(hit, path.direction, path.isSpecular);
    const isExempt = !!linking && and(this.accumulator.isCatchersOnly, not(linking.at(hit).isCatcher));
    const isHidden = and(isArriving, or(materials.isHiddenFrom(hit, path.state), isExempt));
    const isHeldOut = and(properties.isHoldout, path.cutsHoles);
    const isShown = and(isArriving, not(or(isHidden, isHeldOut)));
    catchShadows(this.world, this.accumulator, path, hit, isShown);
    cutHole(this.accumulator, path, surface, isHeldOut, isHidden);

    // Add emission at the hit, weighted by MIS.
    when(and(properties.isEmissive, isShown), () =>
      this.addEmission(
        path,
        materials.emission(hit),
        this.lights.pdf(path.receiver, path.direction, hit),
        linking?.at(hit),
      ),
    );

    // Add an unlit surface's colour, which shows only along specular paths.
    const unlitColor = materials.unlitColor(hit);
    when(unlitColor !== ZERO && and(path.isSpecular, isShown), () =>
      this.addEmission(path, mul(unlitColor, surface.opacity), 0),
    );

    // Choose between passing straight through and scattering.
    const pPass = select(isHidden, 1, select(isArriving, surface.pPass, 0));
    const pass = (): void => {
      const { origin, after, moved } = geometry.continueThrough(path, intersection, hit);
      this.state.path.value = {
        ...path,
        origin,
        after,
        reach: sub(path.reach, moved),
        moved: add(path.moved, moved),
        stack: volumes?.beyond(path.stack, hit, not(and(isExempt, hit.isFront))) ?? [],
        state: afterPass(path.state, isHidden),
        throughput: mul(path.throughput, select(isHidden, ONE, div(surface.transmittance, pPass))),
        aovWeight: mul(path.aovWeight, select(or(isHidden, lt(surface.opacity, 1)), ONE, surface.transmittance)),
        isNoiseFree: and(path.isNoiseFree, ge(pPass, 1)),
      };
      this.state.isAlive.value = or(isHidden, mayGoOn(path.state, settings));
    };
    const scatter = (): void => {
      const throughput = mul(path.throughput, div(surface.bsdfWeight, sub(1, pPass)));
      const roulette = pPass === 0 ? u.roulette : remapSample(u.roulette, pPass);
      const isLast = or(isHeldOut, isOcclusionRay(path.state, settings.fastGi));
      when(and(mayScatter(path.state, settings), mayGoOn(path.state, settings), not(isLast)), () =>
        this.surfaceScattering.scatter(
          { ...path, throughput, boost: boostToScatter(path) },
          intersection,
          hit,
          { ...u, roulette },
          samplesOf,
        ),
      );
    };
    when(pPass !== 0 && lt(u.roulette, pPass), pass, scatter);
  }

  /** Adds light that BSDF sampling has found, and that light sampling would have found with `lightPdf`. */
  private addEmission(
    { scattered, throughput, isNoiseFree, state, boost, membership }: Path,
    radiance: Vec3,
    lightPdf: Float,
    emitter?: Emitter,
  ): void {
    const { isCatchersOnly } = this.accumulator;
    const isLit = !emitter || or(state.isCamera, this.world.linking!.shinesOn(emitter, membership, isCatchersOnly));
    const misWeight = select(ge(scattered.pdf, DELTA_PDF), 1, powerHeuristic(scattered.pdf, lightPdf));
    const isIndirect = gt(state.depth, 1);
    this.accumulator.addRadiance(select(isLit, mul(throughput, radiance, misWeight), ZERO), {
      isNoiseFree,
      isIndirect,
      boost,
    });
  }
}
