// What validation and importers know of shader graphs.
export { mayGlow, possibleSurface } from "./estimate.ts";
export { LUMINANCE } from "./converters/color-models.ts";
export { graphErrors, shapeOf, usedNodes } from "./links.ts";
export { NODE_TYPES } from "./node-types.ts";
export { fogSchema, graphSchema, ROOTS, type Graph, type GraphNode } from "./schema.ts";
