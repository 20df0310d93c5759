import { max, not, uint, type Float } from "../../lanes/index.ts";
import type { LocalGeometry, SurfaceSet } from "../base/aggregate.ts";
import type { Ray } from "../base/ray.ts";
import { chooseFolding } from "../bsdfs/presence.ts";
import { capsuleGeometry } from "./capsule.ts";
import { DepthBias } from "./depth-bias.ts";
import type { MeshStore } from "./store.ts";
import { interpolate, MeshTriangle } from "./triangle.ts";

function triangleGeometry(
  triangle: MeshTriangle,
  ray: Ray,
  distance: Float,
  hasDecalLayers: boolean,
): Omit<LocalGeometry, "surface"> {
  const barycentrics = triangle.barycentricsAt(ray);
  const { normal, epsilon, corners } = triangle;
  return {
    barycentrics,
    edgeDistance: triangle.edgeDistance(barycentrics),
    normal,
    interpolatedNormal: triangle.interpolatedNormal(barycentrics),
    point: interpolate(corners, barycentrics),
    // A ray that leaves a small decal must clear the large wall under it too.
    epsilon: hasDecalLayers ? max(epsilon, DepthBias.forRayFrom(ray.origin).stepAt(distance)) : epsilon,
  };
}

/** Each placed mesh is a primitive, and meshes that share a material share a surface. Both are numbered from `first`. */
export const meshSurfaces = (store: MeshStore, first: number, hasDecalLayers: boolean): SurfaceSet => ({
  firstPrimitive: first,
  firstSurface: first,
  geometryAt(ray, found) {
    const triangle = MeshTriangle.found(store, uint.sub(found.primitive, first), found.triangle);
    const { surface, mesh, isCapsule } = triangle;
    const local = chooseFolding([
      [not(isCapsule), () => triangleGeometry(triangle, ray, found.distance, hasDecalLayers)],
      [isCapsule, () => capsuleGeometry(triangle, ray, found.distance)],
    ]);
    return { ...local!, surface, mesh };
  },
  uvAt: (hit, _, usesSecondSet) => new MeshTriangle(store, hit.mesh, hit.triangle).uv(hit.barycentrics, usesSecondSet),
});
