// A material's BSDF is the sum of its closures. One of them is sampled, and all are weighted by the balance heuristic
// (Veach 1997, the one-sample model). A closure that no ray has is skipped.
import { add, and, choose, div, ge, gt, le, lt, max, maxComponent, mean } from "../../lanes/index.ts";
import { min, mul, not, ONE, or, select, sub, unit, ZERO } from "../../lanes/index.ts";
import type { Case, Float, Mask, Vec3 } from "../../lanes/index.ts";
import { ALL_LOBES, DELTA_PDF, NO_SAMPLE, SAMPLE_DEFAULTS, withDefaults } from "../base/bsdf.ts";
import type { Bsdf, BsdfSample, Bxdf, BxdfSample, Closure, Evaluation } from "../base/bsdf.ts";
import type { LightQuery, WeightedBsdf } from "../base/bsdf.ts";
import type { Pair } from "../base/sampler.ts";
import { chooseFolding } from "./presence.ts";

/** A material's whole BSDF, with every optional member filled in. */
export interface ClosureSum extends Required<Bsdf> {
  sample(u: Pair, uLobe: Float): Required<BsdfSample>;
}

/** The sum shows a sharp image if closures that do so get this share of its samples. */
const MIN_SPECULAR_SHARE = 0.9;
/** Far enough below 1 that its product with a total is below that total, also on a GPU. */
const MAX_UNIFORM = 0.999999;

const weighted = ({ weight, bsdf }: WeightedBsdf): ClosureSum => ({
  eval: (wi, minAlpha, visibility) => mul(weight, bsdf.eval(wi, minAlpha, visibility)),
  pdf: (wi, minAlpha) => bsdf.pdf(wi, minAlpha),
  sample(u, uLobe) {
    const sample = withDefaults(bsdf.sample(u, uLobe));
    return { ...sample, weight: mul(weight, sample.weight) };
  },
  transmits: (wi) => bsdf.transmits?.(wi) ?? false,
  albedo: mul(weight, bsdf.albedo ?? ONE),
  isSpecular: bsdf.isSpecular ?? false,
});

const asBxdf = (bsdf: ClosureSum): Bxdf => ({
  ...bsdf,
  kinds: ["diffuse", "glossy", "transmission"],
  importance: mean(bsdf.albedo),
  evaluate: (wi, light) => ({
    value: bsdf.eval(wi, light?.minAlpha, light?.visibility),
    pdf: bsdf.pdf(wi, light?.minAlpha),
  }),
  sample(u, uLobe) {
    const { weight, pdf, ...sample } = bsdf.sample(u, uLobe);
    return { ...sample, isLost: le(maxComponent(weight), 0), isDelta: ge(pdf, DELTA_PDF), deltaWeight: weight };
  },
});

const isPresent = ({ importance }: Bxdf): Mask => gt(importance, 0);

class BxdfSum implements ClosureSum {
  readonly albedo: Vec3;
  readonly isSpecular: Mask;
  private readonly total: Float;
  private latest?: { wi: Vec3; minAlpha?: Float; pdf: Float };

  constructor(private readonly terms: Bxdf[]) {
    this.albedo = terms.reduce((sum, { albedo }) => add(sum, albedo), ZERO);
    this.total = terms.reduce<Float>((sum, { importance }) => add(sum, importance), 0);
    const specular = terms.reduce<Float>(
      (sum, term) => add(sum, select(term.isSpecular ?? false, term.importance, 0)),
      0,
    );
    this.isSpecular = specular !== 0 && gt(specular, mul(this.total, MIN_SPECULAR_SHARE));
  }

  eval(wi: Vec3, minAlpha?: Float, visibility = ALL_LOBES): Vec3 {
    const { value, pdf } = this.evaluate(wi, minAlpha === undefined ? undefined : { minAlpha, visibility });
    this.latest = { wi, minAlpha, pdf };
    return value;
  }

  pdf(wi: Vec3, minAlpha?: Float): Float {
    // It shares its work with `eval`, and the recorder cannot merge work that is in separate branches.
    if (this.latest?.wi !== wi || this.latest.minAlpha !== minAlpha) this.eval(wi, minAlpha);
    return this.latest!.pdf;
  }

  transmits(wi: Vec3): Mask {
    return or(...this.terms.map((term) => and(isPresent(term), term.transmits?.(wi) ?? false)));
  }

  sample(u: Pair, uLobe: Float): Required<BsdfSample> {
    const chosen = this.sampleOne(u, uLobe);
    if (!chosen) return NO_SAMPLE;
    // The other terms add nothing to a delta lobe's direction, and must not revive a sample that is lost.
    const { isLost, isDelta, deltaWeight, ...sample } = chosen;
    const { value, pdf } = this.evaluate(unit(sample.wi), undefined, not(or(isLost, isDelta)));
    const weight = select(isDelta, deltaWeight, select(gt(pdf, 0), mul(value, div(1, pdf)), ZERO));
    return { ...sample, weight: select(isLost, ZERO, weight), pdf: select(isDelta, DELTA_PDF, pdf) };
  }

  private sampleOne(u: Pair, uLobe: Float): Required<BxdfSample> | undefined {
    const position = mul(min(uLobe, MAX_UNIFORM), this.total);
    let end: Float = 0;
    const cases = this.terms.map((term): Case<Required<BxdfSample>> => {
      const start = end;
      end = add(start, term.importance);
      const sample = (): Required<BxdfSample> => {
        const scale = div(1, term.importance);
        const uRest = min(MAX_UNIFORM, mul(sub(position, start), scale));
        const { isLost = false, isDelta = false, deltaWeight = ZERO, ...own } = term.sample(u, uRest);
        return { ...SAMPLE_DEFAULTS, ...own, isLost, isDelta, deltaWeight: mul(deltaWeight, mul(this.total, scale)) };
      };
      return [and(isPresent(term), start === 0 || ge(position, start), lt(position, end)), sample];
    });
    return chooseFolding(cases);
  }

  private evaluate(wi: Vec3, light?: LightQuery, isWanted: Mask = true): Evaluation {
    let sum: Evaluation = { value: ZERO, pdf: 0 };
    for (const term of this.terms) {
      const withTerm = (): Evaluation => {
        const { value, pdf } = term.evaluate(wi, light);
        const isLit = !light || or(...term.kinds.map((kind) => light.visibility[kind]));
        return { value: add(sum.value, select(isLit, value, ZERO)), pdf: add(sum.pdf, mul(pdf, term.importance)) };
      };
      sum = choose(sum, [[and(isWanted, isPresent(term), not(term.isDelta ?? false)), withTerm]]);
    }
    return { value: sum.value, pdf: div(sum.pdf, max(1e-20, this.total)) };
  }
}

/** A lone `Bsdf` adds no code. */
export function sumOfClosures(closures: Closure[]): ClosureSum {
  const [first] = closures;
  if (closures.length === 1 && "bsdf" in first) return weighted(first);
  return new BxdfSum(closures.map((closure) => ("bsdf" in closure ? asBxdf(weighted(closure)) : closure)));
}
