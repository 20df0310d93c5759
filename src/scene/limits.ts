/** Input past any of these is refused before work starts. */
export const LIMITS = {
  frameSidePixels: 16_384,
  frames: 100_000,
  samples: 65_536,
  bounces: 64,
  transparentBounces: 256,
  /** The width of the pixel filter. */
  filterPixels: 10,
  objects: 1_000_000,
  groupDepth: 256,
  /** Summed over a scene's mesh files. Instances of a mesh count once. */
  triangles: 16_000_000,
  /** What adaptive subdivision may add. It stops early rather than pass this. */
  dicedTriangles: 6_000_000,
  vertices: 32_000_000,
  morphTargets: 1_024,
  jointsPerVertex: 16,
  /** In one drawing file. */
  drawingPaths: 1_000_000,
  drawingKeys: 8_000_000,
  drawingPoints: 32_000_000,
  /** In one frame, summed over a scene's drawings. */
  shownCurves: 1_000_000,
  /** In one shader graph, and in its longest chain. */
  graphNodes: 4_096,
  graphDepth: 256,
  /** Summed over a scene's graphs. Those that differ only in their numbers count once. */
  recordedNodes: 32_768,
  lights: 1_024,
  /** The groups in one list, and the different rules in a scene. Blender allows 64 collections of each kind. */
  linkGroups: 256,
  linkRules: 128,
  marks: 256,
  imageSidePixels: 16_384,
  /** Summed over a scene's images. Each takes four bytes in every worker. */
  imagePixels: 268_435_456,
} as const;
