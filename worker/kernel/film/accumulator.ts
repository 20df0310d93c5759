import {
  abs,
  add,
  and,
  choose,
  clamp,
  div,
  dot,
  le,
  max,
  mul,
  select,
  square,
  sub,
  variable,
  ZERO,
  zeroIfNaN,
} from "../../lanes/index.ts";
import type { Float, Mask, Symbolic, Vec3 } from "../../lanes/index.ts";
import type { KernelSettings } from "../../post/pixel-format.ts";
import type { Observer } from "../base/observer.ts";
import { LUMINANCE } from "./aovs.ts";
import { clampFactor, type Clamped } from "./clamps.ts";
import { hasConverged } from "./convergence.ts";
import type { Aovs } from "./film.ts";
import { asMatte, type CatcherSums, type ShadowCatcher } from "./shadow-catcher.ts";

/** Far beyond any real light, and low enough that sums of squares stay finite. */
const MAX_RADIANCE = 1e15;

/** Those that `AOVS` also has are described there. */
const ZERO_SUMS = {
  light: ZERO,
  direct: ZERO,
  squares: 0,
  /** The square of red + green + blue, for adaptive sampling. */
  totalSquares: 0,
  /** How much of each sample shows the background. */
  background: 0,
  albedo: ZERO,
  normal: ZERO,
  depth: 0,
  /** The samples that gave no albedo, normal or depth. */
  unguided: 0,
};

type Sums = Symbolic<typeof ZERO_SUMS>;
type State = Partial<Sums> & { caught?: CatcherSums };

/** Sums one pixel's samples. */
export class Accumulator {
  private readonly sums = variable(ZERO_SUMS);
  private readonly sample = variable({ noisy: ZERO, direct: ZERO, caught: ZERO });

  /** If it `isSigned`, some lamp takes light away, and only a pixel's sum is kept from going below 0. */
  constructor(
    private readonly settings: KernelSettings,
    private readonly observer?: Observer,
    private readonly isSigned = false,
    readonly catcher?: ShadowCatcher,
  ) {}

  get isCatchersOnly(): Mask {
    return this.catcher?.isCatchersOnly ?? false;
  }

  private get isInPicture(): Mask {
    return this.catcher?.isInPicture ?? true;
  }

  /** The sums that these settings read. */
  get state(): State {
    const { light, totalSquares, background, ...forDenoiser } = this.sums.value;
    const caught = this.catcher && { caught: this.catcher.sums.value };
    return { light, totalSquares, background, ...(this.settings.denoise && forDenoiser), ...caught };
  }

  set state({ caught, ...earlier }: State) {
    if (this.catcher) this.catcher.sums.value = caught!;
    this.sums.value = { ...ZERO_SUMS, ...earlier };
  }

  /** Radiance that `isNoiseFree` bypasses the denoiser. NaN counts as 0. */
  addRadiance(radiance: Vec3, { isNoiseFree = false, ...source }: { isNoiseFree?: Mask } & Partial<Clamped>): void {
    const { denoise } = this.settings;
    const finite = clamp(zeroIfNaN(radiance), this.isSigned ? -MAX_RADIANCE : 0, MAX_RADIANCE);
    const magnitude = this.isSigned ? abs(finite) : finite;
    const clamped = mul(finite, clampFactor(this.settings, magnitude, { isIndirect: false, boost: 1, ...source }));
    const shown = select(this.isInPicture, clamped, ZERO);
    this.observer?.radiance(shown);
    this.catcher?.addRadiance(clamped);
    const isNoiseless = denoise && isNoiseFree;
    const { noisy, direct, caught } = this.sample.value;
    this.sample.value = {
      noisy: add(noisy, select(isNoiseless, ZERO, shown)),
      direct: add(direct, select(isNoiseless, shown, ZERO)),
      caught: add(caught, select(this.catcher?.isShadowed ?? false, clamped, ZERO)),
    };
  }

  addAovs(where: Mask, aovs: Partial<Pick<Sums, "albedo" | "normal" | "depth" | "background" | "unguided">>): void {
    this.addSums(and(where, this.isInPicture), aovs);
  }

  endSample(): void {
    const sums = this.sums.value;
    const { noisy, direct, caught } = this.sample.value;
    const total = this.settings.denoise ? add(noisy, direct) : noisy;
    this.sums.value = {
      ...sums,
      light: add(sums.light, total),
      direct: add(sums.direct, direct),
      squares: add(sums.squares, square(dot(noisy, LUMINANCE))),
      totalSquares: add(sums.totalSquares, square(add(...add(total, this.catcher ? caught : ZERO)))),
    };
    this.sample.value = { noisy: ZERO, direct: ZERO, caught: ZERO };
  }

  /** On a shadow catcher, it judges by the light that falls there. */
  hasConverged(count: Float): Mask {
    const sums = this.sums.value;
    const light = add(sums.light, this.catcher?.sums.value.shadowed ?? ZERO);
    return hasConverged(this.settings, { ...sums, light, count });
  }

  /** Returns the sums of the pixel's `count` samples, and clears them. */
  endPixel(count: Float): Aovs {
    if (!this.catcher) return this.takeAovs(count);
    const { hasNothingElse, ...matte } = this.catcher.endPixel(count);
    this.addSums(true, matte);
    const aovs = this.takeAovs(count);
    const isMatte = this.settings.denoise && and(hasNothingElse, le(add(...(aovs.light as Vec3)), 0));
    return choose(aovs, [[isMatte, () => asMatte(aovs, matte.background)]]);
  }

  private takeAovs(count: Float): Aovs {
    const { light, direct, squares, background, unguided, ...guides } = this.sums.value;
    const scale = div(count, max(1, sub(count, unguided)));
    const albedo = mul(guides.albedo, scale);
    const normal = mul(guides.normal, scale);
    const depth = mul(guides.depth, scale);
    this.sums.value = ZERO_SUMS;
    const coverage = this.settings.transparent ? sub(count, background) : count;
    return {
      light: this.isSigned ? max(0, light) : light,
      coverage,
      samples: count,
      direct,
      squares,
      albedo,
      normal,
      depth,
    };
  }

  private addSums(where: Mask, terms: Partial<Sums>): void {
    const sums = this.sums.value;
    const added = Object.entries(terms).map(([name, value]) => [name, add(sums[name as keyof Sums], value)] as const);
    this.sums.setIf(where, { ...sums, ...Object.fromEntries(added) });
  }
}
