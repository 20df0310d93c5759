// A node is two cache lines, each group of four words holding one number for each child:
//
//   low x, high x, low y, high y, low z, high z, link, (spare)
//
// A link is the word at which the child starts, a multiple of eight, plus its kind. All of a scene's BVHs share one
// buffer, so one BVH can adopt another's nodes. An unused child has an inside-out box, which no ray enters.

export const WIDTH = 4;
/** The low and high sides along one axis. */
export const BOX_WORDS = 2 * WIDTH;
export const CHILDREN_AT = 3 * BOX_WORDS;
export const NODE_WORDS = 32;

export const KIND_BITS = 3;
export const KIND_MASK = (1 << KIND_BITS) - 1;
export const LINK_KINDS = {
  node: 0,
  triangles: 1,
  seeThroughTriangles: 2,
  instance: 3,
  shapes: 4,
  /** Drawings have a BVH of their own, so these two never meet. */
  item: 5,
  capsules: 5,
  /** Found only on the stack, below an instance's root. It takes the ray back to world space. */
  instanceExit: 6,
  nothing: 7,
} as const;

/** Deeper spans are split in the middle, which bounds the traversal stack for any scene. */
export const MAX_SAH_DEPTH = 28;
/** Each level pushes at most three children, and middle splits exhaust 2³² primitives in 16 more levels. */
export const MAX_STACK_SIZE = 3 * (MAX_SAH_DEPTH + 16);

export interface Bvh<Root = number> {
  root: Root;
  /** The deepest that its traversal stack can get. A GPU has such a stack for each of thousands of rays. */
  stackSize: number;
}

/** No box reaches beyond this, even around a corner that has overflowed or is NaN. */
export const MAX_BOUND = 1e30;
