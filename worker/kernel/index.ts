import type { Scene } from "../../src/scene/index.ts";
import { staticPose } from "../../src/scene/pose.ts";
import { isDenoised } from "../denoiser/halo.ts";
import { record, uint, type Buffer, type Float, type Program } from "../lanes/index.ts";
import { loadLut } from "../post/load-lut.ts";
import type { ViewTransform } from "../post/pixel-format.ts";
import type { Observer } from "./base/observer.ts";
import { openAssets, type Assets } from "./data/assets.ts";
import type { PosedScene } from "./data/posed-scene.ts";
import { SceneData } from "./data/scene-data.ts";
import { Film, type FilmOptions } from "./film/film.ts";
import { renderPaths } from "./integrators/path-regeneration.ts";
import { renderWhitted } from "./integrators/whitted.ts";
import { isDisplaced } from "./materials/index.ts";
import { loadOptionalCode, makeWorld, type World } from "./world.ts";

/** A scene's program, for any back end, and the means to fill its buffers. */
export interface Kernel {
  program: Program;
  buffers: Buffer[];
  data: SceneData;
  film: Film;
}

/** A denoised scene's film holds AOVs, and its denoiser has the look-up table. */
async function viewIn(data: SceneData, scene: Scene, { format }: FilmOptions): Promise<ViewTransform | undefined> {
  const lut = isDenoised(data.settings) ? undefined : await loadLut(scene, format);
  if (!lut) return undefined;
  const { buffer, start } = data.constants(lut.nodes);
  return lut.storedIn(buffer, start);
}

/** The code that displaces meshes is loaded only for a scene that needs it. */
async function withDisplacement(assets: Assets, { document }: Scene, { meshes }: PosedScene): Promise<Assets> {
  if (!meshes.some(({ material }) => isDisplaced(material))) return assets;
  const { displaceMeshes } = await import("./displacement/index.ts");
  const byNumber = displaceMeshes(document, assets.meshOf, assets.images);
  const displaced = new Map([...byNumber].map(([number, mesh]) => [meshes[number].mesh, mesh]));
  return {
    ...assets,
    meshOf: (placed) => displaced.get(placed.mesh) ?? assets.meshOf(placed),
    release() {
      assets.release();
      displaced.clear();
    },
  };
}

/** What is NaN in `pose` is read from a buffer for each frame, and the rest is baked in. */
export async function recordKernel(
  scene: Scene,
  options: FilmOptions,
  pose = staticPose(scene.document),
  makeObserver?: (world: World, invocation: Float) => Observer,
): Promise<Kernel> {
  const data = new SceneData(pose);
  const assets = await withDisplacement(await openAssets(scene), scene, data.staticScene);
  const world = makeWorld(data, assets, await loadOptionalCode(data.staticScene));
  const film = new Film(data.settings, options, await viewIn(data, scene, options));
  const program = record((invocation) => {
    world.observer = makeObserver?.(world, uint.toFloat(invocation));
    const firstPixel = film.firstPixelOf(uint.toFloat(invocation));
    if (data.settings.integrator === "whitted") renderWhitted(world, film, firstPixel);
    else renderPaths(world, assets, film, firstPixel);
  });
  data.addWriter([], () => assets.release());
  return { program, buffers: [film.launch, film.pixels, ...data.buffers], data, film };
}
