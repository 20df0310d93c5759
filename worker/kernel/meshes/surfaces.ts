import { max, uint } from "../../lanes/index.ts";
import type { SurfaceSet } from "../base/aggregate.ts";
import { DepthBias } from "./depth-bias.ts";
import type { MeshStore } from "./store.ts";
import { interpolate, MeshTriangle } from "./triangle.ts";

/** Each placed mesh is a primitive, and meshes that share a material share a surface. Both are numbered from `first`. */
export const meshSurfaces = (store: MeshStore, first: number, hasDecalLayers: boolean): SurfaceSet => ({
  firstPrimitive: first,
  firstSurface: first,
  geometryAt(ray, found) {
    const triangle = MeshTriangle.found(store, uint.sub(found.primitive, first), found.triangle);
    const barycentrics = triangle.barycentricsAt(ray);
    const { surface, mesh, normal, epsilon, corners } = triangle;
    return {
      surface,
      mesh,
      barycentrics,
      edgeDistance: triangle.edgeDistance(barycentrics),
      normal,
      interpolatedNormal: triangle.interpolatedNormal(barycentrics),
      point: interpolate(corners, barycentrics),
      // A ray that leaves a small decal must clear the large wall under it too.
      epsilon: hasDecalLayers ? max(epsilon, DepthBias.forRayFrom(ray.origin).stepAt(found.distance)) : epsilon,
    };
  },
  uvAt: (hit, _, usesSecondSet) => new MeshTriangle(store, hit.mesh, hit.triangle).uv(hit.barycentrics, usesSecondSet),
});
