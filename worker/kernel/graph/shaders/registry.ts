// Each name here is a node `type` that scene documents can use. See docs/contributing/shader-graphs.md.
export { addShader as "add-shader", emission, holdout, mixShader as "mix-shader", transparent } from "./basic.ts";
export { diffuse, translucent } from "./diffuse.ts";
export { glass, refraction } from "./glass.ts";
export { glossy } from "./glossy.ts";
export { hair, hairPrincipled as "hair-principled" } from "./hair.ts";
export { metallic } from "./metallic.ts";
export { principled } from "./principled.ts";
export { sheen } from "./sheen.ts";
export { subsurfaceScattering as "subsurface-scattering" } from "./subsurface.ts";
export { toon } from "./toon.ts";
export { volumeAbsorption as "volume-absorption", volumeCoefficients as "volume-coefficients" } from "./volumes.ts";
export { volumeInfo as "volume-info", volumePrincipled as "volume-principled" } from "./volumes.ts";
export { volumeScatter as "volume-scatter" } from "./volumes.ts";
