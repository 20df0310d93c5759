import { isSceneName } from "../formats/index.ts";
import { frameCount } from "../scene/index.ts";
import { counted, explain } from "./messages.ts";
import { openFromDisk, type FileOptions } from "./scene-files.ts";

async function checkOne(paths: string[], options: FileOptions): Promise<void> {
  const { file, scene, dialect } = await openFromDisk(paths, options);
  const { settings, objects, lights } = scene.document;
  const facts = [
    `${settings.width}x${settings.height}`,
    counted(frameCount(settings), "frame"),
    counted(settings.samples, "sample"),
    counted(objects.length, "object"),
    counted(lights.length, "light"),
    ...(dialect ? [`${dialect} dialect`] : []),
  ];
  console.log(`${file}: ok (${facts.join(", ")})`);
}

/** Several scenes, as from `*.rt`, are checked one by one with the same companions. */
export async function check(paths: string[], options: FileOptions): Promise<void> {
  const scenes = paths.filter(isSceneName);
  const companions = paths.filter((path) => !isSceneName(path));
  for (const group of scenes.length > 1 ? scenes.map((scene) => [scene, ...companions]) : [paths]) {
    await checkOne(group, options).catch((error: unknown) => {
      console.error(explain(error));
      process.exitCode = 1;
    });
  }
}
