import { along, neg, uintVariable, variable, ZERO } from "../../lanes/index.ts";
import type { Float, Mask, Uint, Variable, Vec3 } from "../../lanes/index.ts";
import type { Entry } from "../data/table.ts";
import type { PathState } from "./path-state.ts";

/** The weights of a triangle's second and third vertices. */
export type Barycentrics = readonly [Float, Float];

/** A linear colour and an opacity, which multiply the material's colour, emission and opacity. */
export interface Tint {
  color: Vec3;
  opacity: Float;
}

/** What traversal found: just enough to compute a `SurfaceInteraction` from. */
export interface Intersection {
  distance: Float;
  /** Shapes are numbered first, then placed meshes, then drawings. */
  primitive: Uint;
  triangle: Uint;
  /** Set by an aggregate whose hits could be examined later only by repeating its traversal. */
  resolved?: ResolvedHit;
}

export interface ResolvedHit {
  normal: Vec3;
  epsilon: Float;
  /** sRGB-encoded, and premultiplied by `opacity`. */
  color: Vec3;
  opacity: Float;
}

/** Keeps an intersection from one iteration of a loop to the next. */
export class IntersectionVariable {
  private readonly primitive = uintVariable(0);
  private readonly triangle = uintVariable(0);
  private readonly floats: Variable<Pick<Intersection, "distance" | "resolved">>;

  constructor(isResolved: boolean) {
    const resolved = { normal: ZERO, epsilon: 0, color: ZERO, opacity: 0 };
    this.floats = variable({ distance: 0, ...(isResolved && { resolved }) });
  }

  get value(): Intersection {
    return { ...this.floats.value, primitive: this.primitive.value, triangle: this.triangle.value };
  }

  set value(next: Intersection) {
    this.floats.value = next;
    this.primitive.value = next.primitive;
    this.triangle.value = next.triangle;
  }
}

/** All that shading knows of a point on a surface. */
export interface SurfaceInteraction {
  /** The surface's row in every table that has one for each surface. */
  entry: Entry;
  point: Vec3;
  /** The direction of the ray that hit it, and how far that ray came. */
  direction: Vec3;
  distance: Float;
  /** The geometric normal. It has length 1 and faces the ray. */
  normal: Vec3;
  /** A mesh's interpolated vertex normal, on the same side. */
  interpolatedNormal: Vec3;
  isFront: Mask;
  /** The ray epsilon: a new ray must start this far off the surface, or rounding may let it hit the surface again. */
  epsilon: Float;
  /** The width of the ray's cone at this point. */
  footprint: Float;
  /** How much wider rough bounces have made it. Only graphs heed this, so that their bumps fade as in Cycles. */
  blur: Float;
  /** These three have a meaning only on a mesh. */
  mesh: Uint;
  triangle: Uint;
  barycentrics: Barycentrics;
  /** No edge of the triangle is nearer than this. It is 0 on other surfaces. */
  edgeDistance: Float;
  /** White and opaque, except on a drawing. */
  tint: Tint;
  /** The ray's history. It is here only if some graph reads it, since it adds to the arguments of every graph. */
  path?: PathState;
}

/** A UV parameterisation at a point. The derivatives give only directions, and may have any length. */
export interface SurfaceUv {
  u: Float;
  v: Float;
  dpdu: Vec3;
  dpdv: Vec3;
}

/** With derivatives in world space. `uvDensity` is UV units per unit of length, or 0 if that is unknown. */
export type WorldUv = SurfaceUv & { uvDensity: Float };

export const NO_UV: WorldUv = { u: 0, v: 0, dpdu: ZERO, dpdv: ZERO, uvDensity: 0 };

export const offsetAbove = (hit: SurfaceInteraction): Vec3 => along(hit.point, hit.normal, hit.epsilon);
export const offsetBelow = (hit: SurfaceInteraction): Vec3 => along(hit.point, hit.normal, neg(hit.epsilon));
