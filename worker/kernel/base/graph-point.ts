// Shader graphs work in Blender's space, where Z is up. The rest of the kernel has Y up.
import { neg, ZERO, type Float, type Mask, type Vec3 } from "../../lanes/index.ts";
import type { PathState } from "./path-state.ts";

export const toGraphSpace = ([x, y, z]: Vec3): Vec3 => [x, neg(z), y];
export const toSceneSpace = ([x, y, z]: Vec3): Vec3 => [x, z, neg(y)];

export type Basis = readonly [Vec3, Vec3, Vec3];

/** An affine frame in the world. `graph/spaces.ts` takes vectors into and out of it. */
export interface Space {
  readonly axes: Basis;
  readonly origin: Vec3;
  /** The rows of the inverse of `axes`. */
  readonly inverseRows: Basis;
}

/** An attribute of one to four numbers, as each kind of socket reads it. */
export interface AttributeValue {
  isFound: Mask;
  vector: Vec3;
  factor: Float;
  alpha: Float;
}

/** The direction in which a UV map's u grows, in object space, and on which side of it the bitangent lies. */
export interface UvTangent {
  isFound: Mask;
  axis: Vec3;
  handedness: Float;
}

/** A point, and two more that lie `step` from it along the orthonormal `directions`. */
export interface Stencil {
  center: GraphPoint;
  neighbours: GraphPoint[];
  directions: Vec3[];
  step: Float;
}

/** Where a hit lies on a strand, or on a point of a cloud. */
export interface Strand {
  isStrand: Mask;
  isPoint: Mask;
  /** The nearest place on its axis, its radius there, and the direction to its tip. */
  center: Vec3;
  radius: Float;
  tangent: Vec3;
}

export const NO_STRAND: Strand = { isStrand: false, isPoint: false, center: ZERO, radius: 0, tangent: ZERO };

export interface OcclusionQuery {
  normal: Vec3;
  distance: Float;
  samples: number;
  /** Whether only the point's own object counts. */
  isLocal: boolean;
}

/** What a node can ask about the point that is being shaded. Each member is recorded only if it is read. */
export interface GraphPoint {
  readonly position: Vec3;
  /** The shading normal and the geometric one. Both face the ray. */
  readonly normal: Vec3;
  readonly trueNormal: Vec3;
  /** It runs along a strand, and otherwise around the object's Z axis. */
  readonly tangent: Vec3;
  readonly strand: Strand;
  /** The direction to the ray's origin. */
  readonly incoming: Vec3;
  readonly isBackfacing: Mask;
  readonly path: PathState;
  readonly rayLength: Float;
  /** The width of a pixel here. */
  readonly footprint: Float;

  /** From 0 to 1 across the object's box, before any deformation. */
  readonly generated: Vec3;
  /** Its second coordinate runs up an image. */
  readonly uv: Vec3;
  /** The weights of a triangle's first two corners. */
  readonly parametric: Vec3;
  /** In object space, with no bump, and pointing to the front: the normal that `uvTangent` goes with. */
  readonly baseNormal: Vec3;
  /** The shading normal in object space. Unlike `normal`, it differs between the points of a stencil. */
  readonly objectNormal: Vec3;
  readonly reflection: Vec3;
  /** The position in `cameraSpace`, and in the picture, from 0 to 1 rightward and upward. */
  readonly inCamera: Vec3;
  readonly inWindow: Vec3;

  readonly objectSpace: Space;
  /** X is right, Y is up and Z is ahead. */
  readonly cameraSpace: Space;
  /** From 0 to 1, and different for each object and each instance. */
  readonly objectRandom: Float;
  /** The distance to the nearest edge of a mesh's triangle. It is `FAR` on anything else. */
  readonly edgeDistance: Float;

  attribute(name: string): AttributeValue;
  objectAttribute(name: string): AttributeValue;
  /** An empty name means the UV map of `uv`. */
  uvTangent(uvMap: string): UvTangent;
  /** For finite differences, over this fraction of the footprint. */
  stencil(filterWidth: Float): Stencil;
  /** These two trace rays. The first is 1 where nothing occludes the point. */
  openness(query: OcclusionQuery): Float;
  roundedNormal(radius: Float, samples: number): Vec3;
}
