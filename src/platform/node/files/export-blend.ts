// Has the user's Blender export a .blend, with the add-on's own code.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, open, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { FILE_LIMITS, OpenSceneError, overLimit } from "../../../formats/index.ts";
import { parseFrameList } from "../../../scene/frame-list.ts";
import { LIMITS } from "../../../scene/index.ts";
import { causeOf, printable } from "../messages.ts";
import type { CallContext } from "../reporter.ts";
import { findBlender } from "./find-blender.ts";

const EXPORTER = import.meta.glob<string>("../../../../blender/tabfarm_export/**/*.py", {
  query: "?raw",
  import: "default",
  eager: true,
});
const PACKAGE = "tabfarm_export";
const MAX_LOG_LENGTH = 8000;
const MAX_CAUSE_LENGTH = 300;

export interface BlendOptions {
  blender?: string;
  proof?: boolean;
  /** Only these are exported. They are counted at `fps`, and are open for `shutter`, where those are given. */
  frames?: number | number[] | string;
  fps?: number;
  shutter?: number;
}

export interface ExportedBlend {
  glb: Uint8Array;
  /** The images, libraries and other files that the .blend names. */
  linkedFiles: string[];
}

function framesIn(list: string): number[] {
  const frames = new Set<number>();
  for (const { first, last, step } of parseFrameList(list)) {
    for (let frame = first; frame <= Math.min(last, LIMITS.frames); frame += step) frames.add(frame);
  }
  return [...frames];
}

async function prepare(folder: string, { proof = true, frames, fps, shutter }: BlendOptions): Promise<void> {
  for (const [source, text] of Object.entries(EXPORTER)) {
    const path = join(folder, source.slice(source.indexOf(PACKAGE)));
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  }
  const request = { proof, frames: frames === undefined ? undefined : framesIn(String(frames)), fps, shutter };
  await writeFile(join(folder, "request.json"), JSON.stringify(request));
}

/** `log` is the end of what a Blender printed before it stopped with no result. */
function whyItStopped(log: string, signalCode: string | null): string {
  const step = [...log.matchAll(/^tabfarm: (.*?)\r?$/gm)].at(-1)?.[1];
  const error = log.match(/^\w*Error: .*|ERROR .*/gm)?.at(-1);
  const cause = signalCode ? `it was ended by ${signalCode}` : (error ?? log.trim().split("\n").at(-1));
  const detail = printable(cause || "it printed nothing").slice(0, MAX_CAUSE_LENGTH);
  if (/No module named 'numpy'/.test(log)) return "this Blender lacks numpy; on Debian, install python3-numpy";
  if (step) return `Blender stopped while ${step} (${detail})`;
  return `Blender could not open it (${detail}); if a newer Blender saved it, give that one with --blender`;
}

/** Gives the cause to report if Blender has left no result. */
async function run(program: string, path: string, folder: string, signal?: AbortSignal): Promise<string> {
  signal?.throwIfAborted();
  const script = ["--python-exit-code", "1", "--python", join(folder, PACKAGE, "start.py"), "--", folder];
  const args = ["--background", "--factory-startup", "-noaudio", "--disable-autoexec", resolve(path), ...script];
  // A pipe would end Blender as soon as this process was killed, before it could delete the folder.
  const logPath = join(folder, "log");
  const log = await open(logPath, "w");
  // Windows looks for libraries in the working folder, so Blender gets one of its own.
  const child = spawn(program, args, { cwd: folder, stdio: ["pipe", log.fd, log.fd], windowsHide: true });
  const closing = Promise.allSettled([once(child, "close")]);
  // The exporter ends when this pipe closes, even if this process is killed or the program is only a launcher.
  child.stdin?.on("error", String).write("\n");
  try {
    await once(child, "close", { signal });
  } finally {
    child.kill("SIGKILL");
    child.stdin?.destroy();
    await Promise.all([closing, log.close()]);
  }
  return whyItStopped((await readFile(logPath, "utf8")).slice(-MAX_LOG_LENGTH), child.signalCode);
}

async function exportIn(folder: string, program: string, path: string, signal?: AbortSignal): Promise<ExportedBlend> {
  const failure = await run(program, path, folder, signal);
  const text = await readFile(join(folder, "result.json"), "utf8").catch(() => JSON.stringify({ error: failure }));
  const result = JSON.parse(text) as { error: string } | { linkedFiles: string[] };
  if ("error" in result) throw new Error(result.error);
  const glb = join(folder, "scene.glb");
  if ((await stat(glb)).size > FILE_LIMITS.fileBytes) throw new Error(`its export ${overLimit(FILE_LIMITS.fileBytes)}`);
  return { glb: await readFile(glb), linkedFiles: result.linkedFiles };
}

/** The file's own scripts do not run. Throws `OpenSceneError`. */
export async function exportBlend(
  path: string,
  options: BlendOptions,
  { signal, reporter }: Partial<CallContext> = {},
): Promise<ExportedBlend> {
  const folder = resolve(await mkdtemp(join(tmpdir(), "tabfarm-")));
  try {
    if (!(await stat(path)).isFile()) throw new Error("is not a regular file");
    const program = findBlender(options.blender);
    reporter?.note(`${path} is being read by ${program}`);
    await prepare(folder, options);
    return await exportIn(folder, program, path, signal);
  } catch (error) {
    signal?.throwIfAborted();
    throw new OpenSceneError([{ file: path, cause: causeOf(error) }]);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
