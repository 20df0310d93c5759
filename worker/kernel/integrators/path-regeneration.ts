import { add, and, eq, ge, gt, le, loop, lt, not, or, packet, select, sharedVariable } from "../../lanes/index.ts";
import { uintVariable, variable, when, type Float } from "../../lanes/index.ts";
import { SET_OFFSETS, type Pair, type Sampler } from "../base/sampler.ts";
import { regionTest } from "../cameras/region.ts";
import type { Assets } from "../data/assets.ts";
import { Accumulator } from "../film/accumulator.ts";
import type { Film } from "../film/film.ts";
import { overlayAt } from "../film/overlay.ts";
import { ShadowCatcher } from "../film/shadow-catcher.ts";
import { pixelFilter } from "../samplers/pixel-filter.ts";
import { SobolSampler } from "../samplers/sobol-sampler.ts";
import type { World } from "../world.ts";
import { PathIntegrator } from "./path.ts";

/** More than one wait fills few more lanes, and costs as much as that saves. */
const MAX_WAITS = 1;

/**
 * The path tracer's main loop, one ray for each iteration. A lane whose path ends starts its next sample or its next
 * pixel at once, without waiting for the other lanes. Shading costs as much for one lane as for all, so while some ray
 * has hit nothing, the other lanes hold their hits until its next ray is traced. Each pixel still adds its samples in
 * order.
 */
export function renderPaths(world: World, assets: Assets, film: Film, firstPixel: Float): void {
  const { camera } = world;
  const { settings } = world.data;
  const sampler: Sampler = new SobolSampler(world.data);
  const catcher = world.linking?.hasCatchers ? new ShadowCatcher() : undefined;
  const accumulator = new Accumulator(settings, world.observer, world.lamps.subtracts, catcher);
  const integrator = new PathIntegrator(world, assets, accumulator);
  const filter = pixelFilter(world.data);
  const isInRegion = regionTest(world.data);
  const pixel = variable(firstPixel);
  const corner = variable<Pair>([0, 0]);
  const seed = uintVariable(0);
  const sample = variable(0);
  const vertex = variable(0);
  const hasHit = variable(false);
  const waited = sharedVariable(0);

  /** Skips the pixels that converged in an earlier launch. */
  function resumePixel(): void {
    loop((exitIf) => {
      exitIf(film.isPastEnd(pixel.value));
      const { sums, hasConverged } = film.loadState(pixel.value, { sums: accumulator.state, hasConverged: 0 });
      accumulator.state = sums;
      exitIf(le(hasConverged, 0));
      pixel.value = film.nextPixel(pixel.value);
    });
  }

  function startPixel(): void {
    when(film.resumes, resumePixel);
    corner.value = film.locate(pixel.value);
    seed.value = sampler.pixelSeed(...corner.value);
    sample.value = film.firstSample;
  }

  function startSample(): void {
    when(!!world.volumes && eq(sample.value, film.firstSample), () => {
      const [x, y] = corner.value.map((edge) => add(edge, 0.5));
      integrator.locateCamera(camera.ray(x, y, [0, 0]).origin);
    });
    const { bsdf: inPixel, lightPoint: onLens } = sampler.samples(seed.value, sample.value, 0);
    const [x, y] = corner.value.map((edge, axis) => add(edge, filter(inPixel[axis])));
    const ray = camera.ray(x, y, onLens);
    const weight = select(and(isInRegion(corner.value), camera.sees(x, y)), 1, 0);
    accumulator.addAovs(not(isInRegion(corner.value)), { background: 1 });
    integrator.start({ ...ray, reach: camera.reach(x, y), weight }, overlayAt(world, x, y, ray));
    vertex.value = 1;
  }

  function endSample(): void {
    accumulator.endSample();
    sample.value = add(sample.value, 1);
    const hasConverged = or(accumulator.hasConverged(sample.value), not(isInRegion(corner.value)));
    when(or(ge(sample.value, film.endSample), hasConverged), () => {
      film.saveState(pixel.value, { sums: accumulator.state, hasConverged: select(hasConverged, 1, 0) });
      film.storeAovs(pixel.value, accumulator.endPixel(sample.value));
      pixel.value = film.nextPixel(pixel.value);
      startPixel();
    });
  }

  function trace(): void {
    when(integrator.hasEnded, startSample);
    integrator.trace(vertex.value);
    hasHit.value = not(integrator.hasEnded);
  }

  function shade(): void {
    const current = vertex.value;
    integrator.shade(current, (use) => sampler.samples(seed.value, sample.value, add(current, SET_OFFSETS[use])));
    vertex.value = add(vertex.value, 1);
    hasHit.value = integrator.holdsHit;
  }

  startPixel();
  loop((exitIf) => {
    exitIf(film.isPastEnd(pixel.value));
    when(not(hasHit.value), trace);
    const hasIdleLane = gt(packet.max(select(hasHit.value, 0, 1)), 0);
    const waits = and(hasIdleLane, lt(waited.value, MAX_WAITS));
    waited.value = select(waits, add(waited.value, 1), 0);
    when(and(hasHit.value, not(waits)), shade);
    when(integrator.hasEnded, () => when(catcher?.endPath() ?? true, endSample));
  });
}
