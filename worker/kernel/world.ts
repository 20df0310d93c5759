import type { DecodedImage } from "../../src/scene/images/index.ts";
import type { Vec3 } from "../lanes/index.ts";
import { makeCamera, type Camera } from "./camera.ts";
import { Geometry, type Hit } from "./geometry.ts";
import { Lamps } from "./lights/lamps.ts";
import { makeSky, type Sky } from "./lights/sky.ts";
import type { SceneData } from "./scene-data.ts";
import { makeShadingNormal } from "./textures/normal-map.ts";
import { makePaint } from "./textures/paint.ts";
import { Texels } from "./textures/texels.ts";

/** The parts of a scene that every integrator shares. */
export interface World {
  data: SceneData;
  camera: Camera;
  geometry: Geometry;
  lamps: Lamps;
  sky: Sky;
  colorAt: (hit: Hit) => Vec3;
  shadingNormalAt: (hit: Hit) => Vec3;
}

export function makeWorld(data: SceneData, images: ReadonlyMap<string, DecodedImage>): World {
  const geometry = new Geometry(data);
  const texels = new Texels(data, images);
  return {
    data,
    camera: makeCamera(data),
    geometry,
    lamps: new Lamps(data),
    sky: makeSky(data),
    colorAt: makePaint(data, geometry, texels),
    shadingNormalAt: makeShadingNormal(data, geometry, texels),
  };
}
