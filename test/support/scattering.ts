// Evaluates and samples materials, outside any path, at a surface whose front faces +Y.
import { NO_SAMPLE } from "../../worker/kernel/base/bsdf.ts";
import { and, gt, lt, mul, neg, or, select, uint, unit, ZERO } from "../../worker/lanes/index.ts";
import { sceneOf } from "./kernel-scenes.ts";
import { rowKernel } from "./row-kernel.ts";

const QUERY_WORDS = 12;
const RESULT_WORDS = 12;

function scatter({ geometry, materials }, [shape, ...row], { minAlpha, visibility }) {
  const [wo, wi, [u0, u1, uLobe]] = [0, 3, 6].map((at) => row.slice(at, at + 3));
  const direction = neg(wo);
  const hit = geometry.hit({ origin: ZERO, direction }, { distance: 0, primitive: uint.fromFloat(shape), triangle: 0 });
  const point = { hit, direction, normal: materials.shadingNormal(hit), minAlpha: 0 };
  const { value, pdf, sample } = materials.withBsdf(point, { value: ZERO, pdf: 0, sample: NO_SAMPLE }, (bsdf) => ({
    value: bsdf.eval(wi, minAlpha, visibility),
    pdf: bsdf.pdf(wi, minAlpha),
    sample: bsdf.sample([u0, u1], uLobe),
  }));
  // As in a path, a direction that leaves by the wrong side is lost.
  const next = unit(sample.wi);
  const cos = mul(next[1], hit.normal[1], select(or(sample.isTransmission, sample.subsurface.isWalk), -1, 1));
  const isKept = and(or(gt(cos, 0), sample.isAnySide), lt(cos, 2));
  return [...value, pdf, ...select(isKept, next, ZERO), ...select(isKept, sample.weight, ZERO), sample.pdf, 0];
}

/**
 * Gives `evaluate(material, queries)`. A query has the unit vectors `wo` and `wi`, and three uniform numbers `u`. Its
 * result has the BSDF's `value` and `pdf` toward `wi`, and a sample. If `light` has a `minAlpha`, `wi` is toward a light.
 */
export async function bsdfEvaluator(list, files = {}, light = {}) {
  const objects = list.map((material) => ({ type: "square", material }));
  const scene = sceneOf({ settings: { integrator: "path" }, camera: { position: [0, 0, 1] }, objects }, files);
  const run = await rowKernel(scene, QUERY_WORDS, RESULT_WORDS, (world, row) => scatter(world, row, light));
  return async (material, queries) => {
    const rows = new Float32Array(queries.length * QUERY_WORDS);
    const shape = list.indexOf(material);
    queries.forEach(({ wo, wi = wo, u = [0.5, 0.5, 0.5] }, index) => {
      const at = index * QUERY_WORDS;
      rows[at] = shape;
      [wo, wi, u].forEach((three, part) => rows.set(three, at + 1 + 3 * part));
    });
    const results = await run(rows);
    const three = (at) => [results[at], results[at + 1], results[at + 2]];
    return queries.map((_, index) => {
      const at = index * RESULT_WORDS;
      const sample = { direction: three(at + 4), weight: three(at + 7), pdf: results[at + 10] };
      return { value: three(at), pdf: results[at + 3], sample };
    });
  };
}
