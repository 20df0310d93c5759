// Differential rendering (Debevec 1998). A sample that meets a shadow catcher is traced twice with the same random
// numbers: among all objects, and then among catchers alone. The ratio of the two sums darkens the background.
import { add, div, dot, eq, gt, le, max, mean, mul, or, partwise, saturate, select } from "../../lanes/index.ts";
import {
  ONE,
  square,
  sub,
  variable,
  ZERO,
  type Float,
  type Mask,
  type Symbolic,
  type Vec3,
} from "../../lanes/index.ts";
import { LUMINANCE, MATTE } from "./aovs.ts";
import type { Aovs } from "./film.ts";

/** A sample's stages, in order. `replay` is the second path's way from the camera, whose light is already counted. */
const STAGES = { picture: 0, shadowed: 1, replay: 2, unshadowed: 3 };

const ZERO_SUMS = {
  shadowed: ZERO,
  unshadowed: ZERO,
  /** The samples that met a catcher, the background that it hides, and how much of that is clear. */
  count: 0,
  hidden: ZERO,
  clear: 0,
};

export type CatcherSums = Symbolic<typeof ZERO_SUMS>;

/** What shadow catchers add to a pixel's sums. */
export type Matte = { light: Vec3 } & Record<"background" | "squares", Float>;

/** `transparency` is summed over the samples, each of which is taken to be wholly lit or wholly in shadow. */
export const asMatte = (aovs: Aovs, transparency: Float): Aovs => ({
  ...aovs,
  coverage: MATTE.coverage,
  albedo: mul(ONE, aovs.samples, MATTE.albedo),
  light: mul(ONE, transparency, MATTE.albedo),
  squares: mul(transparency, MATTE.albedo * MATTE.albedo),
});

export class ShadowCatcher {
  readonly sums = variable(ZERO_SUMS);
  private readonly stage = variable(STAGES.picture);

  /** Whether the path's light and AOVs belong to the picture. */
  get isInPicture(): Mask {
    return this.isIn("picture");
  }

  get isShadowed(): Mask {
    return this.isIn("shadowed");
  }

  /** Whether the path meets only catchers, and takes light only from those lights that are catchers. */
  get isCatchersOnly(): Mask {
    return this.isIn("unshadowed");
  }

  get isBeforeCatcher(): Mask {
    return or(this.isInPicture, this.isIn("replay"));
  }

  /** The path has met its first catcher. */
  meet(hidden: Vec3, clear: Float): void {
    const sums = this.sums.value;
    const added = { count: add(sums.count, 1), hidden: add(sums.hidden, hidden), clear: add(sums.clear, clear) };
    this.sums.setIf(this.isInPicture, { ...sums, ...added });
    this.stage.value = add(this.stage.value, 1);
  }

  addRadiance(radiance: Vec3): void {
    const sums = this.sums.value;
    this.sums.value = {
      ...sums,
      shadowed: add(sums.shadowed, select(this.isShadowed, radiance, ZERO)),
      unshadowed: add(sums.unshadowed, select(this.isCatchersOnly, radiance, ZERO)),
    };
  }

  /** Returns whether the sample is finished. If not, its path must start again. */
  endPath(): Mask {
    const { isShadowed } = this;
    this.stage.value = select(isShadowed, STAGES.replay, STAGES.picture);
    return le(this.stage.value, STAGES.picture);
  }

  /** Returns the pixel's matte, and clears its sums. */
  endPixel(samples: Float): Matte & { hasNothingElse: Mask } {
    const { shadowed, unshadowed, count, hidden, clear } = this.sums.value;
    this.sums.value = ZERO_SUMS;
    const ratio = partwise((lit, whole) => select(gt(whole, 0), div(lit, max(1e-30, whole)), 1))(shadowed, unshadowed);
    const share = saturate(mean(ratio));
    return {
      hasNothingElse: gt(clear, sub(samples, 0.01)),
      light: mul(hidden, share),

      background: mul(clear, share),
      // As if each sample were wholly lit or wholly in shadow.
      squares: div(mul(square(dot(hidden, LUMINANCE)), share), max(1, count)),
    };
  }

  private isIn(stage: keyof typeof STAGES): Mask {
    return eq(this.stage.value, STAGES[stage]);
  }
}
