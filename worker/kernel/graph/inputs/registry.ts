// Each name here is a node `type` that scene documents can use. See docs/contributing/shader-graphs.md.
export { ambientOcclusion as "ambient-occlusion" } from "./ambient-occlusion.ts";
export { attribute, colorAttribute as "color-attribute" } from "./attribute.ts";
export { bevel } from "./bevel.ts";
export { bump } from "./bump.ts";
export { cameraData as "camera-data" } from "./camera-data.ts";
export { curvesInfo as "curves-info", pointInfo as "point-info" } from "./curves-info.ts";
export { displacement, vectorDisplacement as "vector-displacement" } from "./displacement.ts";
export { fresnel, layerWeight as "layer-weight" } from "./fresnel.ts";
export { geometry } from "./geometry.ts";
export { lightPath as "light-path" } from "./light-path.ts";
export { normalMap as "normal-map" } from "./normal-map.ts";
export { objectInfo as "object-info", particleInfo as "particle-info" } from "./object-info.ts";
export { tangent } from "./tangent.ts";
export { textureCoordinate as "texture-coordinate", uvMap as "uv-map" } from "./texture-coordinate.ts";
export { vectorTransform as "vector-transform" } from "./vector-transform.ts";
export { wireframe } from "./wireframe.ts";
