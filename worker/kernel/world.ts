import type { Uint, Vec3 } from "../lanes/index.ts";
import type { Assets } from "./assets.ts";
import { cameraPencil, makeCamera, type Camera } from "./camera.ts";
import type { Drawings } from "./drawings/index.ts";
import { Geometry, type Hit } from "./geometry.ts";
import { lampPencil, Lamps, lampsOf } from "./lights/lamps.ts";
import { panoramaOf, Sky } from "./lights/sky.ts";
import type { Observer } from "./observer.ts";
import type { Mapped } from "./pencil-maps.ts";
import type { Ray } from "./ray.ts";
import type { SceneData } from "./scene-data.ts";
import { Maps } from "./textures/maps.ts";
import { makeShadingNormal } from "./textures/normal-map.ts";
import { makePaint } from "./textures/paint.ts";
import { Texels } from "./textures/texels.ts";

/** The parts of a scene that every integrator shares. */
export interface World {
  data: SceneData;
  observer?: Observer;
  camera: Camera;
  candidatesOfCameraRay: (ray: Ray) => Uint;
  geometry: Geometry;
  lamps: Lamps;
  sky: Sky;
  maps: Maps;
  colorAt: (hit: Hit) => Vec3;
  shadingNormalAt: (hit: Hit) => Vec3;
  clearcoatNormalAt: (hit: Hit) => Vec3;
}

/** A path's rays are too scattered to gain by maps. */
const pencilsOf: Mapped["pencilsOf"] = (moment) =>
  moment.pose.settings.integrator === "path" ? [] : [...lampsOf(moment).map(lampPencil), cameraPencil(moment)];

/** `DrawingsClass` is needed only if the scene has drawings. */
export function makeWorld(
  data: SceneData,
  { images, shrinking, meshOf, drawings }: Assets,
  DrawingsClass?: typeof Drawings,
): World {
  const texels = new Texels(data, images, shrinking);
  const hasDrawings = data.resting.drawings.length > 0;
  const geometry = new Geometry(
    data,
    pencilsOf,
    meshOf,
    hasDrawings ? new DrawingsClass!(data, drawings, texels) : undefined,
  );
  const panorama = panoramaOf(data.resting.pose);
  return {
    data,
    camera: makeCamera(data),
    candidatesOfCameraRay: (ray) => geometry.set.candidatesInPencil(data.resting.pose.lights.length, ray),
    geometry,
    lamps: new Lamps(data, geometry),
    sky: new Sky(data, texels, panorama === undefined ? undefined : images.get(panorama)),
    maps: new Maps(data, geometry, texels),
    colorAt: makePaint(data, geometry, texels),
    shadingNormalAt: makeShadingNormal(data, geometry, texels, ({ normalMap }) => normalMap),
    clearcoatNormalAt: makeShadingNormal(data, geometry, texels, (material) =>
      material.type === "physical" ? material.clearcoatNormalMap : undefined,
    ),
  };
}
