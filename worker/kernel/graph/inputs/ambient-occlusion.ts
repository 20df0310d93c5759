import { mul } from "../../../lanes/index.ts";
import { defineNode, input } from "../../base/node.ts";
import { unitOr } from "../points/directions.ts";
import { flag } from "../converters/settings.ts";
import { rayCount } from "./settings.ts";

export const ambientOcclusion = defineNode({
  inputs: { color: input.color(1), distance: input.float(1), normal: input.implicit((point) => point.normal) },
  outputs: { color: "color", ao: "float" },
  settings: { samples: rayCount(16), inside: flag(false), onlyLocal: flag(false) },
  evaluate(inputs, { point, settings: { samples, inside, onlyLocal } }) {
    const normal = mul(unitOr(inputs.normal, point.normal), inside ? -1 : 1);
    const ao = point.openness({ normal, distance: inputs.distance, samples, isLocal: onlyLocal });
    return { color: () => mul(inputs.color, ao), ao };
  },
});
