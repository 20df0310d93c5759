import { Geometry } from "./aggregates/geometry.ts";
import type { RayFamily } from "./aggregates/ray-families.ts";
import type { Sky } from "./base/light.ts";
import type { Observer } from "./base/observer.ts";
import { cameraRayFamily, makeCamera, type Camera } from "./cameras/camera.ts";
import type { Assets } from "./data/assets.ts";
import type { PosedScene } from "./data/posed-scene.ts";
import type { SceneData } from "./data/scene-data.ts";
import type { Drawings } from "./drawings/index.ts";
import { ObjectTables } from "./graph/points/object-tables.ts";
import { DeltaLights, deltaLightsOf, lightRayFamily } from "./lights/delta.ts";
import { Environment } from "./lights/environment.ts";
import { Lamps } from "./lights/lamps/index.ts";
import { panoramaOf } from "./lights/panorama.ts";
import { GraphSky } from "./lights/sky/graph-sky.ts";
import { Materials } from "./materials/materials.ts";
import { ImageStore } from "./textures/image-store.ts";
import { volumesOf, type Volumes } from "./volumes/index.ts";

/** The parts of a scene that every integrator shares. */
export interface World {
  data: SceneData;
  camera: Camera;
  geometry: Geometry;
  objects: ObjectTables;
  materials: Materials;
  /** It is here only if the scene has any. */
  volumes?: Volumes;
  deltaLights: DeltaLights;
  lamps: Lamps;
  environment: Sky;
  observer?: Observer;
}

/** The rays that get a light buffer: each light's, then the camera's. A path's rays are too incoherent to gain. */
const familiesOf = (posed: PosedScene): RayFamily[] =>
  posed.pose.settings.integrator === "path"
    ? []
    : [...deltaLightsOf(posed).map(lightRayFamily), cameraRayFamily(posed)];

/** `DrawingsClass` is needed only if the scene has drawings, so that other scenes need not load it. */
export function makeWorld(data: SceneData, assets: Assets, DrawingsClass?: typeof Drawings): World {
  const images = new ImageStore(data, assets.images, assets.mipmapped);
  const drawings = data.staticScene.drawings.length > 0 ? new DrawingsClass!(data, assets.drawings, images) : undefined;
  const geometry = new Geometry(data, familiesOf, assets.meshOf, drawings);
  const camera = makeCamera(data);
  const panorama = panoramaOf(data.staticScene.pose);
  const objects = new ObjectTables(data, { meshOf: assets.meshOf, isMesh: (entry) => geometry.isMesh(entry) });
  return {
    data,
    camera,
    geometry,
    objects,
    materials: new Materials(data, geometry, camera, images, objects),
    volumes: volumesOf(data, geometry, assets, { images, objects }),
    deltaLights: new DeltaLights(data),
    lamps: new Lamps(data, images),
    environment:
      "nodes" in data.staticScene.pose.sky
        ? new GraphSky(data, images, assets.images)
        : new Environment(data, images, panorama === undefined ? undefined : assets.images.get(panorama)),
  };
}
