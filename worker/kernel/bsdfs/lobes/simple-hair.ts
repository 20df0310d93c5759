// Blender's older Hair BSDF: one lobe that reflects or transmits, in the form that Ou et al. (2012) sample exactly.
import { abs, add, and, asin, atan, cos, div, dot, ge, gt, lt, max, mean, min, mul } from "../../../lanes/index.ts";
import { select, sinCos, square, sub, tan, type Float, type Mask, type Vec3 } from "../../../lanes/index.ts";
import type { Bxdf } from "../../base/bsdf.ts";
import type { LobePoint } from "../../base/shader.ts";
import { FibreFrame } from "./fibre.ts";

/** The widths of the lobe along the hair and around it, and its shift along it, are in radians. */
export type SimpleHair = { tangent: Vec3; widthAlong: Float; widthAround: Float; shift: Float };

interface Distribution {
  pdf(x: Float): Float;
  sample(u: Float): Float;
}

/** Cauchy's distribution around 0, cut off at both ends. */
function cauchy(width: Float, from: Float, to: Float): Distribution {
  const first = atan(div(from, width));
  const span = sub(atan(div(to, width)), first);
  return {
    pdf: (x) => div(width, mul(span, add(square(x), square(width)))),
    sample: (u) => mul(width, tan(add(first, mul(span, u)))),
  };
}

function halfCosine(width: Float): Distribution {
  return {
    pdf: (x) => div(max(0, cos(mul(min(Math.PI, div(abs(x), width)), 0.5))), mul(width, 4)),
    sample: (u) => mul(asin(sub(1, mul(u, 2))), width, 2),
  };
}

export const simpleHairBxdfs =
  (isTransmission: boolean) =>
  (weight: Vec3, hair: SimpleHair, { wo, smoothNormal }: LobePoint): Bxdf[] => {
    const frame = new FibreFrame(hair.tangent, wo);
    const outgoing = asin(frame.elevation(wo).sin);
    const halfAngleOf = (incoming: Float): Float => sub(mul(add(incoming, outgoing), 0.5), hair.shift);
    const along = (): Distribution => cauchy(hair.widthAlong, halfAngleOf(-Math.PI / 2), halfAngleOf(Math.PI / 2));
    const around = (): Distribution =>
      isTransmission ? cauchy(hair.widthAround, -Math.PI / 2, Math.PI / 2) : halfCosine(hair.widthAround);
    const isOnItsSide = (wi: Vec3): Mask => (isTransmission ? lt : ge)(dot(wi, smoothNormal), 0);
    const bxdf: Bxdf = {
      kinds: [isTransmission ? "transmission" : "glossy"],
      albedo: weight,
      importance: mean(weight),
      evaluate(wi, light) {
        const incoming = frame.elevation(wi);
        const azimuth = sub(abs(frame.azimuth(wi)), isTransmission ? Math.PI : 0);
        const density = div(
          mul(along().pdf(halfAngleOf(asin(incoming.sin))), around().pdf(azimuth)),
          mul(incoming.cos, 2),
        );
        // As in Cycles, a light reaches only half of the directions that are sampled.
        const isReached = !light || and(isOnItsSide(wi), isTransmission || lt(azimuth, Math.PI / 2));
        const pdf = select(
          and(isReached, gt(incoming.cos, 1e-3), !isTransmission || !!light || gt(azimuth, -Math.PI / 2)),
          density,
          0,
        );
        return { value: mul(weight, pdf), pdf };
      },
      sample([uAlong, uAround]) {
        const [sin, cos] = sinCos(sub(mul(add(along().sample(uAlong), hair.shift), 2), outgoing));
        const wi = frame.direction({ sin, cos }, add(around().sample(uAround), isTransmission ? Math.PI : 0));
        return { wi, isTransmission, isAnySide: true, alpha: 1 };
      },
      transmits: () => isTransmission,
    };
    return [bxdf];
  };
