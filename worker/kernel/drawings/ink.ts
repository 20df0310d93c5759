// What a ray finds of a drawing. Apart from the search, which a scene without drawings never loads.
import { add, clamp, div, gt, mul, pow, select, vec3, ZERO, type Float, type Vec3 } from "../../lanes/index.ts";
import { FAR } from "../ray.ts";

export interface Sheet {
  /** `FAR` if there is none. */
  distance: Float;
  normal: Vec3;
  clearance: Float;
  /** That of its top coat. */
  drawing: Float;
  /** sRGB-coded, and multiplied by `opacity`. */
  color: Vec3;
  opacity: Float;
}

export const NO_SHEET: Sheet = { distance: FAR, normal: ZERO, clearance: 0, drawing: 0, color: ZERO, opacity: 0 };

/** The colour of a sheet as light, and the share of it that is there. */
export interface Ink {
  color: Vec3;
  opacity: Float;
}

export function inkOf({ color, opacity }: Sheet): Ink {
  const coded = clamp(mul(color, div(1, opacity)), 0, 1);
  const decoded = (part: Float): Float =>
    select(gt(part, 0.04045), pow(div(add(part, 0.055), 1.055), 2.4), mul(part, 1 / 12.92));
  return { color: vec3((channel) => decoded(coded[channel])), opacity };
}
