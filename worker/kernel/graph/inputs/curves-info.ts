// What graphs know of strands and of the points of a cloud. On any other surface, every output is 0.
import { across, mul, safeUnit, select, uint, ZERO, type Float } from "../../../lanes/index.ts";
import type { GraphPoint } from "../../base/graph-point.ts";
import { defineNode } from "../../base/node.ts";
import { OF_VERTEX } from "../points/attributes.ts";
import { hashWords, unitFloatOf } from "../textures/hash.ts";

export function randomOfStrand(point: GraphPoint): Float {
  const { isFound, factor } = point.attribute(OF_VERTEX.strand);
  return select(isFound, unitFloatOf(hashWords([uint.fromFloat(factor), 0])), 0);
}

export const curvesInfo = defineNode({
  inputs: {},
  outputs: {
    isStrand: "float",
    intercept: "float",
    length: "float",
    thickness: "float",
    tangentNormal: "vector",
    random: "float",
  },
  evaluate: (_, { point }) => ({
    isStrand: () => select(point.strand.isStrand, 1, 0),
    intercept: () => point.attribute(OF_VERTEX.intercept).factor,
    length: () => point.attribute(OF_VERTEX.strandLength).factor,
    thickness: () => select(point.strand.isStrand, mul(point.strand.radius, 2), 0),
    tangentNormal: () => select(point.strand.isStrand, safeUnit(across(point.incoming, point.tangent)), ZERO),
    random: () => select(point.strand.isStrand, randomOfStrand(point), 0),
  }),
});

export const pointInfo = defineNode({
  inputs: {},
  outputs: { position: "vector", radius: "float", random: "float" },
  evaluate: (_, { point }) => ({
    position: () => select(point.strand.isPoint, point.strand.center, ZERO),
    radius: () => select(point.strand.isPoint, point.strand.radius, 0),
    random: () => select(point.strand.isPoint, randomOfStrand(point), 0),
  }),
});
