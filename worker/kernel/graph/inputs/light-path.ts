import { select, type Float, type Mask } from "../../../lanes/index.ts";
import { defineNode } from "../../base/node.ts";

const flag = (mask: Mask): Float => select(mask, 1, 0);

/** No ray goes through a portal, so that depth is 0. */
export const lightPath = defineNode({
  inputs: {},
  outputs: {
    isCameraRay: "float",
    isShadowRay: "float",
    isDiffuseRay: "float",
    isGlossyRay: "float",
    isSingularRay: "float",
    isReflectionRay: "float",
    isTransmissionRay: "float",
    isVolumeScatterRay: "float",
    rayLength: "float",
    rayDepth: "float",
    diffuseDepth: "float",
    glossyDepth: "float",
    transparentDepth: "float",
    transmissionDepth: "float",
    portalDepth: "float",
  },
  evaluate: (_, { point }) => ({
    isCameraRay: () => flag(point.path.isCamera),
    isShadowRay: () => flag(point.path.isShadow),
    isDiffuseRay: () => flag(point.path.isDiffuse),
    isGlossyRay: () => flag(point.path.isGlossy),
    isSingularRay: () => flag(point.path.isSingular),
    isReflectionRay: () => flag(point.path.isReflection),
    isTransmissionRay: () => flag(point.path.isTransmission),
    isVolumeScatterRay: () => flag(point.path.isVolumeScatter),
    rayLength: () => point.rayLength,
    rayDepth: () => point.path.depth,
    diffuseDepth: () => point.path.diffuseDepth,
    glossyDepth: () => point.path.glossyDepth,
    transparentDepth: () => point.path.transparentDepth,
    transmissionDepth: () => point.path.transmissionDepth,
    portalDepth: 0,
  }),
});
