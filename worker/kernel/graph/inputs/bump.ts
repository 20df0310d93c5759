import { max, mix, mul } from "../../../lanes/index.ts";
import { defineNode, input } from "../../base/node.ts";
import { bumpedNormal, FILTER_WIDTH, unitOr } from "../points/directions.ts";
import { flag } from "../converters/settings.ts";

export const bump = defineNode({
  inputs: {
    strength: input.float(1),
    distance: input.float(0.001),
    filterWidth: input.float(FILTER_WIDTH),
    height: input.float(1),
    normal: input.implicit((point) => point.normal),
  },
  outputs: { normal: "vector" },
  settings: { invert: flag(false) },
  evaluate(inputs, { point, settings, inputsAt, isLinked }) {
    const { normal } = inputs;
    if (!isLinked("height") || inputs.strength === 0) return { normal };
    const scale = mul(inputs.distance, settings.invert ? -1 : 1);
    const bumped = bumpedNormal(point.stencil(inputs.filterWidth), normal, (at) => inputsAt(at).height, scale);
    return { normal: inputs.strength === 1 ? bumped : unitOr(mix(normal, bumped, max(0, inputs.strength)), normal) };
  },
});
