import { max, mul, saturate, sqrt } from "../../../lanes/index.ts";
import { defineNode, input } from "../../base/node.ts";
import { lobeOf, scatteringShader, type Lobe, type LobeType } from "../../base/shader.ts";
import { SUBSURFACE_METHODS, subsurfaceBxdfs, type SubsurfaceParameters } from "../../bsdfs/lobes/subsurface.ts";
import { choiceOf, normalInput, normalOf } from "./sockets.ts";

const subsurfaceType: LobeType<SubsurfaceParameters> = {
  name: "subsurface",
  bxdfs: subsurfaceBxdfs,
  exitNormal: ({ normal }) => normal,
};

export const subsurfaceScattering = defineNode({
  inputs: {
    color: input.color(0.8),
    scale: input.float(0.05),
    radius: input.vector(1, 0.2, 0.1),
    ior: input.float(1.4),
    roughness: input.float(1),
    anisotropy: input.float(0),
    normal: normalInput,
  },
  outputs: { shader: "shader" },
  settings: { falloff: choiceOf(...SUBSURFACE_METHODS) },
  evaluate(inputs, context) {
    const lobes = (): Lobe[] => [
      lobeOf(subsurfaceType, inputs.color, {
        method: SUBSURFACE_METHODS.indexOf(context.settings.falloff),
        radius: max(0, mul(inputs.radius, inputs.scale)),
        ior: inputs.ior,
        anisotropy: inputs.anisotropy,
        color: max(0, inputs.color),
        // Unlike other nodes' roughness, this one is the facets' alpha.
        roughness: sqrt(saturate(inputs.roughness)),
        normal: normalOf("normal", inputs, context),
      }),
    ];
    return { shader: scatteringShader(lobes, { subsurface: 1 }) };
  },
});
