import { Geometry } from "./aggregates/geometry.ts";
import type { RayFamily } from "./aggregates/ray-families.ts";
import type { Sky } from "./base/light.ts";
import type { Observer } from "./base/observer.ts";
import { cameraRayFamily, makeCamera, type Camera } from "./cameras/camera.ts";
import type { Assets } from "./data/assets.ts";
import type { PosedScene } from "./data/posed-scene.ts";
import type { SceneData } from "./data/scene-data.ts";
import type { Drawings } from "./drawings/index.ts";
import { objectsOf, ObjectTables } from "./graph/points/object-tables.ts";
import { DeltaLights, deltaLightsOf, lightRayFamily } from "./lights/delta.ts";
import { Environment } from "./lights/environment.ts";
import { Lamps } from "./lights/lamps/index.ts";
import { Linking } from "./lights/linking.ts";
import { panoramaOf } from "./lights/panorama.ts";
import { GraphSky } from "./lights/sky/graph-sky.ts";
import { hasVolume } from "./materials/index.ts";
import { Materials } from "./materials/materials.ts";
import { ImageStore } from "./textures/image-store.ts";
import type { Volumes, volumesOf } from "./volumes/index.ts";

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
  /** It is here only if the scene has light linking or shadow catchers. */
  linking?: Linking;
  environment: Sky;
  observer?: Observer;
}

/** The rays that get a light buffer: each light's, then the camera's. A path's rays are too incoherent to gain. */
const familiesOf = (posed: PosedScene): RayFamily[] =>
  posed.pose.settings.integrator === "path"
    ? []
    : [...deltaLightsOf(posed).map(lightRayFamily), cameraRayFamily(posed)];

/** The code that only some scenes need. Loading it on demand keeps a volunteer's download small. */
export interface OptionalCode {
  Drawings?: typeof Drawings;
  volumesOf?: typeof volumesOf;
}

export async function loadOptionalCode(posed: PosedScene): Promise<OptionalCode> {
  const { settings, fog } = posed.pose;
  const hasVolumes = settings.integrator === "path" && (!!fog || objectsOf(posed).some(hasVolume));
  return {
    Drawings: posed.drawings.length > 0 ? (await import("./drawings/index.ts")).Drawings : undefined,
    volumesOf: hasVolumes ? (await import("./volumes/index.ts")).volumesOf : undefined,
  };
}

export function makeWorld(data: SceneData, assets: Assets, code: OptionalCode): World {
  const images = new ImageStore(data, assets.images, assets.mipmapped);
  const drawings = data.staticScene.drawings.length > 0 ? new code.Drawings!(data, assets.drawings, images) : undefined;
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
    volumes: code.volumesOf?.(data, geometry, assets, { images, objects }),
    deltaLights: new DeltaLights(data),
    lamps: new Lamps(data, images),
    linking: Linking.of(data),
    environment:
      "nodes" in data.staticScene.pose.sky
        ? new GraphSky(data, images, assets.images)
        : new Environment(data, images, panorama === undefined ? undefined : assets.images.get(panorama)),
  };
}
