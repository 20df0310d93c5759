// Corrections for shading normals that differ from the geometry's.
import { abs, across, add, and, choose, div, dot, ge, gt, lt, max, min, mul } from "../../../lanes/index.ts";
import { safeSqrt, safeUnit, saturate, select, sqrt, square, sub } from "../../../lanes/index.ts";
import type { Float, Vec3 } from "../../../lanes/index.ts";
import type { Bxdf } from "../../base/bsdf.ts";
import type { LobePoint, ShadingNormal } from "../../base/shader.ts";

export type { ShadingNormal };

/** Tilts a normal toward the geometric one, just enough that the mirror direction is above the surface. */
export function validSpecularNormal(normal: Vec3, trueNormal: Vec3, wo: Vec3): Vec3 {
  const z = dot(wo, trueNormal);
  const height = min(0.01, mul(z, 0.9));
  const mirrorHeight = sub(mul(dot(normal, wo), dot(normal, trueNormal), 2), z);
  function tilted(): Vec3 {
    // A normal that leans by φ toward `side` reflects `wo` to the height x sin 2φ + z cos 2φ.
    const side = safeUnit(across(normal, trueNormal));
    const x = dot(wo, side);
    const radiusSquared = max(1e-20, add(square(x), square(z)));
    const cosTwice = div(sub(mul(z, height), mul(x, safeSqrt(sub(radiusSquared, square(height))))), radiusSquared);
    const cosSquared = saturate(mul(add(1, cosTwice), 0.5));
    return add(mul(side, sqrt(sub(1, cosSquared))), mul(trueNormal, sqrt(cosSquared)));
  }
  return choose(normal, [[lt(mirrorHeight, height), tilted]]);
}

/** Smith's masking, for bumps that are as rough as their tilt suggests (Conty Estevez, Lecocq and Stein 2019). */
function terminatorShadowing(cosTilt: Float, cosLight: Float): Float {
  const alphaSquared = saturate(mul(sub(div(1, max(1e-6, square(cosTilt))), 1), 0.125));
  const root = sqrt(add(square(cosLight), mul(alphaSquared, max(0, sub(1, square(cosLight))))));
  return div(mul(cosLight, 2), max(1e-12, add(cosLight, root)));
}

/**
 * A bump must not catch light from behind the smooth surface, and on a diffuse lobe its terminator is softened. As in
 * Cycles, a sampled direction is shadowed only by diffuse reflection.
 */
export function withBumpShadowing(bxdf: Bxdf, normal: ShadingNormal, { smoothNormal }: LobePoint): Bxdf {
  const isDiffuse = bxdf.kinds.includes("diffuse");
  function shadowing(wi: Vec3): Float {
    const cosTilt = dot(smoothNormal, normal.direction);
    const cosLight = dot(smoothNormal, wi);
    const isOnItsSide = ge(mul(cosLight, cosTilt, dot(normal.direction, wi)), 0);
    return select(isOnItsSide, isDiffuse ? terminatorShadowing(cosTilt, abs(cosLight)) : 1, 0);
  }
  return {
    ...bxdf,
    evaluate(wi, light) {
      const { value, pdf } = bxdf.evaluate(wi, light);
      const isShadowed = and(gt(normal.isBumped, 0), !!light || (isDiffuse && !bxdf.transmits));
      return { value: mul(value, choose<Float>(1, [[isShadowed, () => shadowing(wi)]])), pdf };
    },
  };
}
