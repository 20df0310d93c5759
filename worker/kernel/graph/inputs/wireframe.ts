import { abs, across, add, length, lt, mul, select, type Float } from "../../../lanes/index.ts";
import type { GraphPoint } from "../../base/graph-point.ts";
import { defineNode, input } from "../../base/node.ts";
import { directionsAcross } from "../points/directions.ts";
import { flag } from "../converters/settings.ts";

/** The footprint, foreshortened as the ray sees it. */
function pixelWidth(point: GraphPoint): Float {
  const [first, second] = directionsAcross(point.trueNormal).map((axis) => length(across(axis, point.incoming)));
  return mul(add(first, second), 0.5, point.footprint);
}

export const wireframe = defineNode({
  inputs: { size: input.float(0.01) },
  outputs: { factor: "float" },
  settings: { usePixelSize: flag(false) },
  evaluate(inputs, { point, settings }) {
    // The triangle across an edge draws the other half of its line.
    const halfWidth = mul(abs(inputs.size), 0.5, settings.usePixelSize ? pixelWidth(point) : 1);
    return { factor: select(lt(point.edgeDistance, halfWidth), 1, 0) };
  },
});
