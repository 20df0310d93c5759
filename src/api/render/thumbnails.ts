import { statSync } from "node:fs";
import { TRACER_VERSION } from "../../../worker/index.ts";
import { hashOfValues } from "../../engine/jobs/frame-keys.ts";
import type { OpenedScene } from "../../formats/index.ts";
import { thumbnail } from "../../output/image/contact-sheet.ts";
import { readFrame, type Frame } from "../../output/frames.ts";
import { fileHashesOf } from "../../platform/node/files/hashes.ts";
import type { RenderJob } from "./job.ts";
import type { RenderOptions } from "../types.ts";
import { checksumOf, type WorkFolder } from "../../platform/node/output/work-folder.ts";

/** These do not change what is written. */
const UNKEYED_OPTIONS = ["files", "signal", "onEvent", "onProgress", "threads", "tile", "memory", "afterUpdate"];
const HALF = { exponentBias: 15, fractionBits: 10, infinityBits: 0x7c00 };

/** Roughly as a viewer shows an EXR file: over black, and with no tone mapping. */
function displayable(frame: Frame): Frame {
  const { buffer, byteOffset, length } = frame.rgba;
  const levels = Uint8ClampedArray.from({ length: HALF.infinityBits }, (_, bits) => {
    const exponent = bits >> HALF.fractionBits;
    const fraction = (bits / 2 ** HALF.fractionBits) % 1;
    return 255 * (2 ** (exponent - HALF.exponentBias) * (1 + fraction)) ** (1 / 2.2);
  });
  const rgba = new Uint8Array(new Uint16Array(buffer, byteOffset, length / 2).map((bits) => levels[bits] ?? 0));
  return { ...frame, rgba, isTransparent: false };
}

function stampOf(path: string): unknown {
  const stats = statSync(path, { throwIfNoEntry: false });
  return [path, stats?.size, stats?.mtimeMs];
}

const keyedOptions = (options: RenderOptions): unknown =>
  Object.entries(options)
    .filter(([name, value]) => value !== undefined && !UNKEYED_OPTIONS.includes(name))
    .sort();

/** A scene's thumbnail for the contact sheet, kept in the batch's work folder. One that is there shows that the scene is done. */
export class ThumbnailCheckpoint {
  readonly #jobKey: string;

  constructor(
    private readonly folder: WorkFolder,
    private readonly job: RenderJob,
    { output }: OpenedScene,
    options: RenderOptions,
  ) {
    const { scene } = job;
    this.#jobKey = hashOfValues(TRACER_VERSION, scene.document, fileHashesOf(scene), output, keyedOptions(options));
  }

  /** Undefined unless an earlier run finished this job, and its outputs have not changed since. */
  async read(): Promise<Frame | undefined> {
    const key = this.#key();
    const checkpoint = this.folder.found(0).find((each) => each.key === key);
    const rgba = checkpoint && (await this.folder.read(checkpoint));
    if (!rgba) return undefined;
    const [width, height] = checkpoint.kind.split("x").map(Number);
    return { width, height, rgba };
  }

  /** Runs the job, and takes its middle frame, since the first is often empty. */
  async make(run: (job: RenderJob) => Promise<unknown>): Promise<Frame> {
    const { job } = this;
    let picture!: Frame;
    const save: RenderJob["save"] = async (source, work) => {
      await job.save(source, work);
      const middle = await readFrame(source, source.count >> 1);
      picture = thumbnail(job.format === "halves" ? displayable(middle) : middle);
    };
    await run({ ...job, save });
    const { width, height, rgba } = picture;
    const checkpoint = { frame: 0, key: this.#key(), kind: `${width}x${height}`, checksum: await checksumOf(rgba) };
    // If this fails, the only cost is that the scene is rendered again after an interruption.
    await this.folder.write(checkpoint, () => rgba).catch(() => {});
    return picture;
  }

  #key(): string {
    return hashOfValues(this.#jobKey, this.job.destination.paths.map(stampOf));
  }
}
