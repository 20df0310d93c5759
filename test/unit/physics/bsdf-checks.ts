import { seededRandom } from "../../support/meshes.ts";
import { misfit, SPHERE_GRID } from "./chi-square.ts";

const DRAWN = 30_000;

export const directionAt = (cos) => [0.8 * Math.sqrt(1 - cos ** 2), cos, 0.6 * Math.sqrt(1 - cos ** 2)];
export const isKept = ({ weight }) => weight.some((part) => part > 0);
export const relativeGap = (a, b) => Math.abs(a - b) / (Math.max(a, b) + 1e-4);

/** `evaluate` is from `bsdfEvaluator`. `isDrawn` tells a sample from one that was lost. */
export function checksWith(evaluate, isDrawn = isKept) {
  async function samplesOf(material, wo, count) {
    const random = seededRandom(1);
    const queries = Array.from({ length: count }, () => ({ wo, u: [random(), random(), random()] }));
    return (await evaluate(material, queries)).map(({ sample }) => sample);
  }

  async function misfitOf(sampled, claimed, cos) {
    const wo = directionAt(cos);
    const directions = (await samplesOf(sampled, wo, DRAWN)).filter(isDrawn);
    const results = await evaluate(
      claimed,
      SPHERE_GRID.map(({ direction }) => ({ wo, wi: direction })),
    );
    return misfit(
      directions.map(({ direction }) => direction),
      DRAWN,
      results.map(({ pdf }) => pdf),
    );
  }

  /** For each of 300 samples that is kept, how far its weight is from its value over its pdf. */
  async function weightGapsOf(material) {
    const wo = directionAt(0.6);
    const samples = (await samplesOf(material, wo, 300)).filter(isKept);
    const results = await evaluate(
      material,
      samples.map(({ direction }) => ({ wo, wi: direction })),
    );
    return results.map(({ value, pdf }, at) => relativeGap(value[0] / pdf, samples[at].weight[0]));
  }

  return { samplesOf, misfitOf, weightGapsOf };
}
