import type { OpenedScene } from "../formats/index.ts";
import { countScenes, splitScenes } from "../formats/splitting.ts";
import { frameCount } from "../scene/index.ts";
import { Disk } from "./disk.ts";
import { tell, tellError, warn } from "./events.ts";
import { counted } from "./messages.ts";
import { openFromDisk, openGroup, type FileOptions } from "./scene-files.ts";

function tellOf({ file, scene, dialect }: OpenedScene): void {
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

/** One scene is opened as `render` opens it, and several as `render --each` does. */
export async function check(paths: string[], options: FileOptions): Promise<void> {
  const disk = new Disk();
  const groups = await splitScenes(disk.heap(paths), paths);
  if (countScenes(groups) < 2) return tellOf(await openFromDisk(paths, options));
  for (const group of groups) {
    await openGroup(group, disk, options).then(tellOf, (error: unknown) => {
      if (group.kind === "other") return warn((error as Error).message);
      tellError(error);
      process.exitCode = 1;
    });
  }
}
