// What makes a picture clear: a transparent sky, seen directly or through glass, holdouts and shadow catchers.
import { and, clamp, le, mean, min, mul, not, select, sub, when, ZERO, type Mask } from "../../lanes/index.ts";
import type { KernelSettings } from "../../post/pixel-format.ts";
import type { BsdfSample } from "../base/bsdf.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import { CAMERA_RAY } from "../base/path-state.ts";
import type { Accumulator } from "../film/accumulator.ts";
import type { PassThrough } from "../materials/materials.ts";
import type { World } from "../world.ts";
import type { Path } from "./path-record.ts";

/** A roughness is squared on the host for the limit, and in the kernel for a lobe. */
const ALPHA_TOLERANCE = 1e-6;

export const hasTransparentGlass = ({ transparent, opaqueSky, transparentGlass }: KernelSettings): boolean =>
  transparent && !opaqueSky && transparentGlass !== undefined;

/** Whether the ray that a sample sends still cuts holes. */
export function cutsHolesAfter(
  path: Path,
  sample: Required<BsdfSample>,
  { transparentGlass = 0 }: KernelSettings,
): Mask {
  const isClear = le(sample.alpha, transparentGlass * transparentGlass + ALPHA_TOLERANCE);
  return and(path.cutsHoles, sample.isTransmission, not(sample.isDiffuse), isClear);
}

/** A surface that `isHeldOut` cuts out all that it does not let through. Any other cuts what its graph says. */
export function cutHole(
  accumulator: Accumulator,
  path: Path,
  surface: PassThrough,
  isHeldOut: Mask,
  isHidden: Mask,
): void {
  const hole = mean(mul(path.throughput, select(isHeldOut, sub(1, surface.transmittance), surface.holdout)));
  if (hole !== 0) accumulator.addAovs(and(path.cutsHoles, not(isHidden)), { background: min(1, hole) });
}

/** The first shadow catcher that the camera sees gives way to the background. Later rays meet it as any other surface. */
export function catchShadows(
  { data, environment, linking }: World,
  accumulator: Accumulator,
  path: Path,
  hit: SurfaceInteraction,
  isShown: Mask,
): void {
  const { catcher } = accumulator;
  if (!catcher) return;
  const { transparent, opaqueSky } = data.settings;
  when(and(isShown, path.cutsHoles, catcher.isBeforeCatcher, linking!.at(hit).isCatcher), () => {
    const isClear = transparent && !opaqueSky;
    const sky = isClear ? ZERO : environment.radiance(path.direction, true, undefined, CAMERA_RAY);
    accumulator.addAovs(true, {
      albedo: mul(path.aovWeight, clamp(sky, 0, 1)),
      normal: hit.normal,
      depth: path.length,
    });
    catcher.meet(mul(path.throughput, sky), isClear ? min(1, mean(path.throughput)) : 0);
  });
}
