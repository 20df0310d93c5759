import {
  isJsonName,
  isModelName,
  isSceneName,
  isSceneScript,
  isScriptName,
  type OpenOptions,
} from "../formats/index.ts";
import { frameCount } from "../scene/index.ts";
import { Disk, isFolder } from "./disk.ts";
import { tell, tellError } from "./events.ts";
import { counted } from "./messages.ts";
import { openFromDisk, type FileOptions } from "./scene-files.ts";

async function checkOne(paths: string[], options: OpenOptions): Promise<void> {
  const { file, scene, dialect } = await openFromDisk(paths, options);
  const { settings, objects, lights } = scene.document;
  const frames = frameCount(settings);
  const facts = [
    `${settings.width}x${settings.height}`,
    counted(frames, "frame") + (frames > 1 ? ` at ${+settings.fps.toFixed(3)} a second` : ""),
    settings.integrator === "flat" ? "flat" : counted(settings.samples, "sample"),
    counted(objects.length, "object"),
    counted(lights.length, "light"),
    ...(dialect ? [`${dialect} dialect`] : []),
  ];
  const { width, height, fps, samples } = settings;
  const event = { type: "checked", file, width, height, frames, fps, samples, dialect };
  tell(event, `${file}: ok (${facts.join(", ")})`, console.log);
}

/** Several scenes, as from `*.rt`, or several folders, are checked one by one with the same companions. */
export async function check(paths: string[], options: FileOptions): Promise<void> {
  const scripts = new Disk().given(paths.filter((path) => isScriptName(path) && !isFolder(path)));
  const modules = scripts.some(isSceneScript)
    ? scripts.filter((file) => !isSceneScript(file)).map(({ name }) => name)
    : [];
  const scenes = paths
    .filter(paths.some(isSceneName) ? isSceneName : isFolder)
    .filter((path) => !modules.includes(path));
  const companions = paths.filter((path) => !scenes.includes(path));
  // A document may place the models that are given with it.
  const modelsFor = (scene: string): string[] =>
    isJsonName(scene) || isScriptName(scene) ? scenes.filter(isModelName) : [];
  const groups = scenes.length > 1 ? scenes.map((scene) => [scene, ...modelsFor(scene), ...companions]) : [paths];
  for (const group of groups) {
    const sceneFile = groups.length > 1 ? group[0] : undefined;
    await checkOne(group, { ...options, sceneFile }).catch((error: unknown) => {
      tellError(error);
      process.exitCode = 1;
    });
  }
}
