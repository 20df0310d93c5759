import type { DecodedImage } from "../../src/scene/images/index.ts";
import type { Uint, Vec3 } from "../lanes/index.ts";
import { cameraPencil, makeCamera, type Camera } from "./camera.ts";
import { Geometry, type Hit } from "./geometry.ts";
import { lampPencil, Lamps } from "./lights/lamps.ts";
import { makeSky, type Sky } from "./lights/sky.ts";
import type { Ray } from "./ray.ts";
import type { SceneData } from "./scene-data.ts";
import { makeShadingNormal } from "./textures/normal-map.ts";
import { makePaint } from "./textures/paint.ts";
import { Texels } from "./textures/texels.ts";

/** The parts of a scene that every integrator shares. */
export interface World {
  data: SceneData;
  camera: Camera;
  candidatesOfCameraRay: (ray: Ray) => Uint;
  geometry: Geometry;
  lamps: Lamps;
  sky: Sky;
  colorAt: (hit: Hit) => Vec3;
  shadingNormalAt: (hit: Hit) => Vec3;
}

export function makeWorld(data: SceneData, images: ReadonlyMap<string, DecodedImage>): World {
  const geometry = new Geometry(data, (pose) => [...pose.lights.map(lampPencil), cameraPencil(pose)]);
  const texels = new Texels(data, images);
  return {
    data,
    camera: makeCamera(data),
    candidatesOfCameraRay: (ray) => geometry.set.candidatesInPencil(data.resting.pose.lights.length, ray),
    geometry,
    lamps: new Lamps(data, geometry),
    sky: makeSky(data),
    colorAt: makePaint(data, geometry, texels),
    shadingNormalAt: makeShadingNormal(data, geometry, texels),
  };
}
