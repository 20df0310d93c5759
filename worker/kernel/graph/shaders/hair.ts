import { add, clamp, div, log, max, mix, mul, neg, ONE, partwise, saturate, select } from "../../../lanes/index.ts";
import { square, sub, type Float, type Vec3 } from "../../../lanes/index.ts";
import { toSceneSpace, type GraphPoint } from "../../base/graph-point.ts";
import { defineNode, input, type InputValues } from "../../base/node.ts";
import { lobeOf, scatteringShader, type Lobe, type LobeType } from "../../base/shader.ts";
import { colorDepthOf, hairBxdfs, type Hair } from "../../bsdfs/lobes/hair.ts";
import { simpleHairBxdfs, type SimpleHair } from "../../bsdfs/lobes/simple-hair.ts";
import { randomOfStrand } from "../inputs/curves-info.ts";
import { unitOr } from "../points/directions.ts";
import { choiceOf, iorOf, tangentInput } from "./sockets.ts";

const hairType: LobeType<Hair> = { name: "hair", bxdfs: hairBxdfs };

const SIMPLE_TYPES: Record<"reflection" | "transmission", LobeType<SimpleHair>> = {
  reflection: { name: "hairReflection", bxdfs: simpleHairBxdfs(false) },
  transmission: { name: "hairTransmission", bxdfs: simpleHairBxdfs(true) },
};

const tangentOf = (tangent: Vec3): Vec3 => toSceneSpace(unitOr(tangent, [0, 0, 1]));

export const hair = defineNode({
  inputs: {
    color: input.color(0.8),
    offset: input.float(0),
    roughnessU: input.float(0.1),
    roughnessV: input.float(1),
    tangent: tangentInput,
  },
  outputs: { shader: "shader" },
  settings: { component: choiceOf("reflection", "transmission") },
  evaluate(inputs, { settings: { component }, point, isLinked }) {
    const lobes = (): Lobe[] => [
      lobeOf(SIMPLE_TYPES[component], inputs.color, {
        tangent: tangentOf(inputs.tangent),
        widthAlong: clamp(inputs.roughnessU, 0.001, 1),
        widthAround: clamp(inputs.roughnessV, 0.001, 1),
        shift: select(isLinked("tangent") || point.strand.isStrand, neg(inputs.offset), 0),
      }),
    ];
    return { shader: scatteringShader(lobes, { transmission: Number(component === "transmission") }) };
  },
});

const INPUTS = {
  color: input.color(0.018, 0.006, 0.002),
  melanin: input.float(0.8),
  melaninRedness: input.float(1),
  tint: input.color(1),
  absorptionCoefficient: input.vector(0.246, 0.52, 1.365),
  roughness: input.float(0.3),
  radialRoughness: input.float(0.3),
  coat: input.float(0),
  ior: input.float(1.55),
  offset: input.float(0.0349066),
  randomColor: input.float(0),
  randomRoughness: input.float(0),
  random: input.float(0),
};

type Inputs = InputValues<typeof INPUTS>;

/** The absorption coefficients of the brown pigment and of the red. */
const EUMELANIN: Vec3 = [0.506, 0.841, 1.653];
const PHEOMELANIN: Vec3 = [0.343, 0.733, 1.924];

function hairOf(inputs: Inputs, parametrization: string, point: GraphPoint, random: () => Float): Hair {
  const varied = (value: Float, amount: Float): Float =>
    amount === 0 ? value : mul(value, add(1, mul(sub(mul(random(), 2), 1), amount)));
  const roughness = varied(inputs.roughness, inputs.randomRoughness);
  const radialRoughness = varied(inputs.radialRoughness, inputs.randomRoughness);
  const absorptionFor = (color: Vec3): Vec3 => square(div(partwise(log)(color), colorDepthOf(radialRoughness)));
  function ofPigments(): Vec3 {
    const concentration = neg(log(max(1e-4, sub(1, varied(inputs.melanin, saturate(inputs.randomColor))))));
    return add(mul(mix(EUMELANIN, PHEOMELANIN, inputs.melaninRedness), concentration), absorptionFor(inputs.tint));
  }
  const absorption =
    parametrization === "color"
      ? absorptionFor(inputs.color)
      : parametrization === "melanin"
        ? ofPigments()
        : inputs.absorptionCoefficient;
  return {
    tangent: tangentOf(point.tangent),
    absorption: max(0, absorption),
    roughness,
    radialRoughness,
    coatRoughness: mul(saturate(roughness), sub(1, saturate(inputs.coat))),
    ior: iorOf(inputs.ior),
    tilt: inputs.offset,
  };
}

export const hairPrincipled = defineNode({
  inputs: INPUTS,
  outputs: { shader: "shader" },
  settings: { parametrization: choiceOf("color", "melanin", "absorption") },
  evaluate(inputs, { settings, point, isLinked }) {
    const random = (): Float => (isLinked("random") ? inputs.random : randomOfStrand(point));
    const lobes = (): Lobe[] => [lobeOf(hairType, ONE, hairOf(inputs, settings.parametrization, point, random))];
    return { shader: scatteringShader(lobes, { transmission: 1 }) };
  },
});
