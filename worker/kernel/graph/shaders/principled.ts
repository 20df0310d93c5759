import {
  add,
  eq,
  max,
  mul,
  not,
  ONE,
  saturate,
  select,
  sub,
  ZERO,
  type Float,
  type Vec3,
} from "../../../lanes/index.ts";
import { toSceneSpace } from "../../base/graph-point.ts";
import { defineNode, input, type InputValues, type NodeContext } from "../../base/node.ts";
import { ALL_CAUSTICS, lobeOf, scatteringShader, type LobePoint, type LobeType } from "../../base/shader.ts";
import { clearTransmittance, coveringLayers, principledBxdfs } from "../../bsdfs/lobes/principled.ts";
import type { Coat, Coverings, Principled, Sheen } from "../../bsdfs/lobes/principled.ts";
import { SUBSURFACE_METHODS, type Subsurface } from "../../bsdfs/lobes/subsurface.ts";
import { anisotropyOf, aspectOf, choiceOf, filmInputs, filmOf, iorOf, multiscatterOf } from "./sockets.ts";
import { normalInput, normalOf, tangentInput } from "./sockets.ts";

const INPUTS = {
  baseColor: input.color(0.8),
  metallic: input.float(0),
  roughness: input.float(0.5),
  ior: input.float(1.5),
  alpha: input.float(1),
  thinWall: input.float(0),
  normal: normalInput,
  diffuseRoughness: input.float(0),
  subsurfaceWeight: input.float(0),
  subsurfaceRadius: input.vector(1, 0.2, 0.1),
  subsurfaceScale: input.float(0.05),
  subsurfaceIor: input.float(1.4),
  subsurfaceAnisotropy: input.float(0),
  specularIorLevel: input.float(0.5),
  specularTint: input.color(1),
  anisotropic: input.float(0),
  anisotropicRotation: input.float(0),
  tangent: tangentInput,
  transmissionWeight: input.float(0),
  coatWeight: input.float(0),
  coatRoughness: input.float(0.03),
  coatIor: input.float(1.5),
  coatTint: input.color(1),
  coatNormal: normalInput,
  sheenWeight: input.float(0),
  sheenRoughness: input.float(0.5),
  sheenTint: input.color(1),
  emissionColor: input.color(1),
  emissionStrength: input.float(0),
  ...filmInputs,
};

type Inputs = InputValues<typeof INPUTS>;
type Context = NodeContext<
  typeof INPUTS,
  { distribution: "ggx" | "multi-ggx"; subsurfaceMethod: (typeof SUBSURFACE_METHODS)[number] }
>;

/** The layers are worked out in code that all graphs share, so a graph gives only their parameters. */
const principledType: LobeType<Principled> = {
  name: "principled",
  bxdfs: principledBxdfs,
  exitNormal: ({ subsurface, normal }) => (subsurface === 0 ? undefined : normal),
};

/** These have the inputs' defaults, so that a number which no material of a scene changes is baked in. */
const NO_COAT: Coat = {
  weight: 0,
  roughness: Math.fround(0.03),
  ior: 1.5,
  tint: ONE,
  normal: { direction: ZERO, isBumped: 0 },
};
const NO_SHEEN: Sheen = { color: ZERO, roughness: 0.5 };
const NO_INTERIOR: Subsurface = { method: 0, radius: ZERO, ior: 1.5, anisotropy: 0 };

function coatOf(inputs: Inputs, context: Context): Coat {
  const weight = max(0, inputs.coatWeight);
  if (weight === 0) return NO_COAT;
  return {
    weight,
    roughness: saturate(inputs.coatRoughness),
    ior: max(1, inputs.coatIor),
    tint: max(0, inputs.coatTint),
    normal: normalOf("coatNormal", inputs, context),
  };
}

function coveringsOf(inputs: Inputs, context: Context): Coverings {
  const sheen = max(0, inputs.sheenWeight);
  return {
    normal: normalOf("normal", inputs, context),
    coat: coatOf(inputs, context),
    sheen: sheen === 0 ? NO_SHEEN : { color: mul(max(0, inputs.sheenTint), sheen), roughness: inputs.sheenRoughness },
  };
}

function interiorOf(inputs: Inputs, { settings: { subsurfaceMethod } }: Context): Subsurface {
  if (inputs.subsurfaceWeight === 0) return NO_INTERIOR;
  return {
    method: SUBSURFACE_METHODS.indexOf(subsurfaceMethod),
    radius: max(0, mul(inputs.subsurfaceRadius, inputs.subsurfaceScale)),
    ior: subsurfaceMethod === "random-walk-skin" ? inputs.subsurfaceIor : inputs.ior,
    anisotropy: inputs.subsurfaceAnisotropy,
  };
}

const isThinOf = (inputs: Inputs): Float => select(not(eq(inputs.thinWall, 0)), 1, 0);

function materialOf(inputs: Inputs, context: Context): Principled {
  const coverings = coveringsOf(inputs, context);
  const isThin = isThinOf(inputs);
  return {
    ...coverings,
    roughness: saturate(inputs.roughness),
    anisotropy: anisotropyOf(aspectOf(inputs.anisotropic), () => inputs.anisotropicRotation, inputs, coverings.normal),
    isMultiscatter: multiscatterOf(context.settings.distribution),
    color: max(0, inputs.baseColor),
    metallic: saturate(inputs.metallic),
    transmission: saturate(inputs.transmissionWeight),
    ior: iorOf(inputs.ior),
    specularLevel: max(0, inputs.specularIorLevel),
    specularTint: max(0, inputs.specularTint),
    film: filmOf(inputs),
    diffuseRoughness: inputs.diffuseRoughness,
    isThin,
    subsurface: saturate(inputs.subsurfaceWeight),
    interior: interiorOf(inputs, context),
    translucency: isThin === 0 ? 0 : mul(isThin, saturate(mul(add(1, inputs.subsurfaceAnisotropy), 0.5))),
  };
}

const lobePointOf = ({ point, constants }: Context): LobePoint => ({
  wo: toSceneSpace(point.incoming),
  smoothNormal: toSceneSpace(point.normal),
  trueNormal: toSceneSpace(point.trueNormal),
  isFront: not(point.isBackfacing),
  epsilon: 0,
  caustics: ALL_CAUSTICS,
  minAlpha: 0,
  constants,
});

/** It shines through the sheen and the coat. */
function emissionOf(inputs: Inputs, context: Context): Vec3 {
  if (inputs.emissionStrength === 0) return ZERO;
  const emission = mul(inputs.emissionColor, inputs.emissionStrength);
  const isCovered = inputs.coatWeight !== 0 || inputs.sheenWeight !== 0;
  if (context.isEstimate || !isCovered || emission.every((part) => part === 0)) return emission;
  return mul(emission, coveringLayers(ONE, coveringsOf(inputs, context), lobePointOf(context)).below);
}

function clearWallOf(inputs: Inputs, context: Context): Vec3 {
  if (inputs.thinWall === 0 || inputs.transmissionWeight === 0) return ZERO;
  return context.isEstimate ? ONE : clearTransmittance(materialOf(inputs, context), lobePointOf(context));
}

/** Only the host asks for this. */
function transmissionOf(inputs: Inputs): Float {
  const translucent = mul(isThinOf(inputs), inputs.subsurfaceWeight);
  return mul(sub(1, saturate(inputs.metallic)), saturate(max(inputs.transmissionWeight, translucent)));
}

export const principled = defineNode({
  inputs: INPUTS,
  outputs: { shader: "shader" },
  settings: { distribution: choiceOf("multi-ggx", "ggx"), subsurfaceMethod: choiceOf(...SUBSURFACE_METHODS) },
  evaluate(inputs, context) {
    const alpha = saturate(inputs.alpha);
    return {
      shader: scatteringShader(() => [lobeOf(principledType, mul(ONE, alpha), materialOf(inputs, context))], {
        emission: mul(emissionOf(inputs, context), alpha),
        transparency: add(sub(1, alpha), mul(clearWallOf(inputs, context), alpha)),
        scattering: alpha,
        transmission: context.isEstimate ? mul(transmissionOf(inputs), alpha) : 0,
        subsurface: context.isEstimate ? saturate(inputs.subsurfaceWeight) : 0,
      }),
    };
  },
});
