// Each name here is the bl_idname of a node that has a `NodeConverter`.
export { principled as ShaderNodeBsdfPrincipled, velvet as ShaderNodeBsdfVelvet } from "./old-shaders.ts";
export { mayBeSharp as ShaderNodeBsdfGlass, mayBeSharp as ShaderNodeBsdfGlossy } from "./old-shaders.ts";
export { mayBeSharp as ShaderNodeBsdfRefraction, subsurface as ShaderNodeSubsurfaceScattering } from "./old-shaders.ts";
export { sceneTime as GeometryNodeInputSceneTime } from "./scene-time.ts";
export { brightContrast as ShaderNodeBrightContrast, colorRamp as ShaderNodeValToRGB } from "./converters.ts";
export { mapRange as ShaderNodeMapRange, mix as ShaderNodeMix, mixRgb as ShaderNodeMixRGB } from "./converters.ts";
export { combineHsv as ShaderNodeCombineHSV, combineRgb as ShaderNodeCombineRGB } from "./converters.ts";
export { separateHsv as ShaderNodeSeparateHSV, separateRgb as ShaderNodeSeparateRGB } from "./converters.ts";
export { curves as ShaderNodeFloatCurve, curves as ShaderNodeRGBCurve } from "./converters.ts";
export { curves as ShaderNodeVectorCurve, vector as FunctionNodeInputVector } from "./converters.ts";
export { boolean as FunctionNodeInputBool, integer as FunctionNodeInputInt } from "./converters.ts";
export { image as ShaderNodeTexEnvironment, image as ShaderNodeTexImage } from "./images.ts";
export { musgrave as ShaderNodeTexMusgrave } from "./musgrave.ts";
export { noise as ShaderNodeTexNoise, sky as ShaderNodeTexSky, voronoi as ShaderNodeTexVoronoi } from "./textures.ts";
export { background as ShaderNodeBackground, ies as ShaderNodeTexIES } from "./lights.ts";
export { bump as ShaderNodeBump, withLookedUpKeys as ShaderNodeAmbientOcclusion } from "./inputs.ts";
export { withLookedUpKeys as ShaderNodeAttribute, withLookedUpKeys as ShaderNodeTexCoord } from "./inputs.ts";
