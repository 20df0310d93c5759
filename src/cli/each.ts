// `render --each`: every scene in some folders and zips, and then a contact sheet and a list of errors.
import { join } from "node:path";
import { splitScenes, type SceneGroup } from "../formats/splitting.ts";
import { contactSheet, MOST_SHEET_ENTRIES, type SheetEntry } from "../output/contact-sheet.ts";
import { encodePng } from "../output/png.ts";
import { prepare } from "./destination.ts";
import { Disk } from "./disk.ts";
import { EachOutput } from "./each-output.ts";
import { speakOf, tell, tellError } from "./events.ts";
import { counted, explain } from "./messages.ts";
import { deflate } from "./picture-work.ts";
import { Posters } from "./posters.ts";
import { carryOut, jobFor, openOptionsOf, type RenderOptions } from "./render.ts";
import { openGroup } from "./scene-files.ts";
import { WorkFolder } from "./work-folder.ts";

interface Batch {
  disk: Disk;
  output: EachOutput;
  posters: Posters;
  options: RenderOptions;
}

async function renderOne(group: SceneGroup, { disk, output, posters, options }: Batch): Promise<SheetEntry> {
  const { name } = group;
  const opened = await openGroup(group, disk, openOptionsOf(options));
  const job = await jobFor(opened, options, (frames) => output.nameFor(name, frames.length));
  const picture = await posters.of(job, opened, (filming) => carryOut(filming, options));
  const { width, height } = job.scene.document.settings;
  const frames = job.frames.length > 1 ? `, ${job.frames.length} frames` : "";
  const warnings = opened.warnings.length > 0 ? `, ${counted(opened.warnings.length, "warning")}` : "";
  return { caption: name, detail: `${width}x${height}${frames}${warnings}`, picture };
}

/** On a sheet the caption names the file, which leaves room for the cause. */
function failureOf({ name, sceneFile }: SceneGroup, message: string): SheetEntry {
  const detail = message.replaceAll(`${sceneFile}: `, "").replaceAll(`${sceneFile}:`, "line ");
  return { caption: name, detail };
}

export async function renderEach(paths: string[], options: RenderOptions): Promise<void> {
  const disk = new Disk();
  const groups = await splitScenes(disk.heap(paths));
  if (groups.length === 0) throw new Error(`there is no scene in ${paths.join(", ")}`);
  const output = new EachOutput(options.output, groups);
  const sheets = output.sheetNames(Math.ceil(groups.length / MOST_SHEET_ENTRIES));
  const errorList = join(output.folder, "errors.txt");
  await prepare([...sheets, errorList], disk.inputs);
  // A farm that cannot open is no fault of each scene.
  if (options.farm) await (await import("./farm/render.ts")).openFarm(options);
  const folder = new WorkFolder(join(output.folder, ".each.unfinished"));
  const batch = { disk, output, options, posters: new Posters(folder, options) };

  const [entries, errors]: [SheetEntry[], string[]] = [[], []];
  for (const [index, group] of groups.entries()) {
    speakOf(group.name);
    const event = { type: "scene", file: group.sceneFile, index, count: groups.length };
    tell(event, `[${index + 1}/${groups.length}] ${group.name}`);
    const failed = (error: unknown): SheetEntry => {
      tellError(error);
      const message = explain(error).replace(/^tabfarm: /, "");
      errors.push(`${group.name}\n${message.replace(/^/gm, "    ")}\n`);
      return failureOf(group, message);
    };
    entries.push(await renderOne(group, batch).catch(failed));
  }
  speakOf(undefined);

  for (const [at, path] of sheets.entries()) {
    const sheet = await contactSheet(entries.slice(at * MOST_SHEET_ENTRIES, (at + 1) * MOST_SHEET_ENTRIES));
    const file = await encodePng(sheet, deflate);
    await folder.deliver(0, path, () => file);
  }
  await folder.deliver(0, errorList, () => Buffer.from(errors.join("\n")));
  folder.close(() => true);

  const failed = entries.filter(({ picture }) => !picture).map(({ caption }) => caption);
  const lines = [
    `Rendered ${groups.length - failed.length} of ${counted(groups.length, "scene")}; see ${sheets.join(", ")}`,
  ];
  if (failed.length > 0)
    lines.push(`${errorList} has the causes for those that failed:`, ...failed.map((name) => `  ${name}`));
  tell({ type: "summary", scenes: groups.length, failed, sheets, errorList }, lines.join("\n"));
  if (failed.length > 0) process.exitCode = 1;
}
