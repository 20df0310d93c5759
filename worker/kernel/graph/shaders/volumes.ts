// The shader nodes that fill a volume.
import * as v from "valibot";
import { described } from "../../../../src/scene/schema/values.ts";
import { add, clamp, gt, max, mix, mul, safeSqrt, select, square, sub, ZERO } from "../../../lanes/index.ts";
import type { Float, Vec3 } from "../../../lanes/index.ts";
import type { AttributeValue } from "../../base/graph-point.ts";
import { defineNode, input, type InputValues } from "../../base/node.ts";
import { NO_SHADER, type Shader } from "../../base/shader.ts";
import { ISOTROPIC_PHASE, type Phase, type Scatterer } from "../../base/volume.ts";
import { waterDroplets } from "../../volumes/droplets.ts";
import { blackbodyColor } from "../converters/spectra.ts";
import { layerName } from "../inputs/settings.ts";
import { NO_ATTRIBUTE } from "../points/attributes.ts";
import { choiceOf } from "./sockets.ts";

/** At 1, a phase function would be a delta. */
const MAX_ANISOTROPY = 0.999;
/** The Stefan–Boltzmann constant over π, in Blender's units. */
const BLACKBODY_RADIANCE = (5.670373e-8 * 1e-6) / Math.PI;

const PHASE_INPUTS = {
  anisotropy: input.float(0),
  ior: input.float(1.33),
  backscatter: input.float(0.1),
  alpha: input.float(0.5),
  diameter: input.float(20),
};

const PHASES = ["henyey-greenstein", "fournier-forand", "draine", "rayleigh", "mie"] as const;
const phaseSettings = { phase: choiceOf(...PHASES) };

const draine = (anisotropy: Float, alpha: Float = 0): Phase => ({
  ...ISOTROPIC_PHASE,
  anisotropy: clamp(anisotropy, -MAX_ANISOTROPY, MAX_ANISOTROPY),
  alpha: max(0, alpha),
});

function scatterersOf(
  scattering: Vec3,
  name: (typeof PHASES)[number],
  inputs: InputValues<typeof PHASE_INPUTS>,
): Scatterer[] {
  if (name === "mie") {
    const { peakAnisotropy, anisotropy, alpha, share } = waterDroplets(inputs.diameter);
    return [
      { scattering: mul(scattering, sub(1, share)), phase: draine(peakAnisotropy) },
      { scattering: mul(scattering, share), phase: draine(anisotropy, alpha) },
    ];
  }
  const phases = {
    "henyey-greenstein": () => draine(inputs.anisotropy),
    draine: () => draine(inputs.anisotropy, inputs.alpha),
    rayleigh: () => draine(0, 1),
    "fournier-forand": () => ({
      ...ISOTROPIC_PHASE,
      ior: max(1.001, inputs.ior),
      backscatter: clamp(inputs.backscatter, 1e-4, 0.499),
    }),
  };
  return [{ scattering, phase: phases[name]() }];
}

const volumeShader = (extinction: Vec3, scatterers: Scatterer[], volumeEmission = ZERO): Shader => ({
  ...NO_SHADER,
  extinction,
  volumeEmission,
  scatterers: new Map(scatterers.map((scatterer) => [scatterer, 1])),
});

export const volumeAbsorption = defineNode({
  inputs: { color: input.color(0.8), density: input.float(1) },
  outputs: { shader: "shader" },
  evaluate: ({ color, density }) => ({ shader: volumeShader(mul(sub(1, color), max(0, density)), []) }),
});

export const volumeScatter = defineNode({
  inputs: { color: input.color(0.8), density: input.float(1), ...PHASE_INPUTS },
  outputs: { shader: "shader" },
  settings: phaseSettings,
  evaluate(inputs, { settings }) {
    const scattering = mul(inputs.color, max(0, inputs.density));
    return { shader: volumeShader(scattering, scatterersOf(scattering, settings.phase, inputs)) };
  },
});

export const volumeCoefficients = defineNode({
  inputs: {
    absorptionCoefficients: input.vector(1),
    scatterCoefficients: input.vector(1),
    ...PHASE_INPUTS,
    emissionCoefficients: input.vector(0),
  },
  outputs: { shader: "shader" },
  settings: phaseSettings,
  evaluate(inputs, { settings }) {
    const extinction = add(inputs.absorptionCoefficients, inputs.scatterCoefficients);
    const scatterers = scatterersOf(inputs.scatterCoefficients, settings.phase, inputs);
    return { shader: volumeShader(extinction, scatterers, inputs.emissionCoefficients) };
  },
});

const gridName = (fallback: string): v.GenericSchema<string | undefined, string> =>
  v.optional(described("The grid that multiplies the input, if the object has it.", layerName.wrapped), fallback);

function blackbodyEmission(kelvin: Float, intensity: Float): Vec3 {
  const radiance = mul(mix(1, square(square(kelvin)), intensity), BLACKBODY_RADIANCE);
  return mul(blackbodyColor(kelvin), select(gt(intensity, 0), max(0, radiance), 0));
}

export const volumePrincipled = defineNode({
  inputs: {
    color: input.color(0.5),
    density: input.float(1),
    anisotropy: input.float(0),
    absorptionColor: input.color(0),
    emissionStrength: input.float(0),
    emissionColor: input.color(1),
    blackbodyIntensity: input.float(0),
    blackbodyTint: input.color(1),
    temperature: input.float(1000),
  },
  outputs: { shader: "shader" },
  settings: {
    colorAttribute: gridName(""),
    densityAttribute: gridName("density"),
    temperatureAttribute: gridName("temperature"),
  },
  evaluate(inputs, { settings, point, isEstimate }) {
    const grid = (name: string): AttributeValue => (isEstimate || !name ? NO_ATTRIBUTE : point.attribute(name));
    const factorOf = ({ isFound, factor }: AttributeValue): Float => select(isFound, max(0, factor), 1);
    const density = mul(max(0, inputs.density), factorOf(grid(settings.densityAttribute)));
    const tint = grid(settings.colorAttribute);
    const color = mul(inputs.color, select(tint.isFound, tint.vector, 1));
    const absorption = mul(max(0, sub(1, color)), max(0, sub(1, safeSqrt(inputs.absorptionColor))));
    let emission = mul(inputs.emissionColor, max(0, inputs.emissionStrength));
    if (inputs.blackbodyIntensity !== 0) {
      const kelvin = mul(max(0, inputs.temperature), factorOf(grid(settings.temperatureAttribute)));
      emission = add(emission, mul(inputs.blackbodyTint, blackbodyEmission(kelvin, inputs.blackbodyIntensity)));
    }
    const scatterer = { scattering: mul(color, density), phase: draine(inputs.anisotropy) };
    return { shader: volumeShader(mul(add(color, absorption), density), [scatterer], emission) };
  },
});

export const volumeInfo = defineNode({
  inputs: {},
  outputs: { color: "color", density: "float", flame: "float", temperature: "float" },
  evaluate: (_, { point }) => ({
    color: () => point.attribute("color").vector,
    density: () => point.attribute("density").factor,
    flame: () => point.attribute("flame").factor,
    temperature: () => point.attribute("temperature").factor,
  }),
});
