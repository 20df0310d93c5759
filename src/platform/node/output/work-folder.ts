/*
 * A hidden folder beside the output, which holds what an unfinished render has done. Its files are named
 *   FRAME.KEY.KIND.CHECKSUM   a checkpoint, where KEY stands for all that decides the frame's pixels
 *   FRAME.RANDOM.part         something that is still being written
 *   lock-1.RANDOM             the frames that a running render has taken
 * Names alone say what is there, and a checkpoint that was cut short fails its checksum. So there is no index,
 * and processes on any number of machines may share the folder. Each deletes only the files of its own frames.
 */
import { createReadStream, mkdirSync, openAsBlob, readdirSync, rmdirSync, rmSync } from "node:fs";
import { mkdir, readFile, rm, statfs, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { crc32, deflateRaw, inflateRaw } from "node:zlib";
import type { Checkpoint, CheckpointStore, Content } from "../../../engine/resume/checkpoint-store.ts";
import { isFolder, tryOrUndefined } from "../files/try-fs.ts";
import { causeOf, codeOf } from "../messages.ts";
import type { CallContext } from "../reporter.ts";
import { OutputInUseError, OutputLock } from "./output-lock.ts";
import { writeAtomically } from "./atomic-write.ts";

/** A write is retried, since another process deletes the folder whenever it finds it empty. */
const MAX_ATTEMPTS = 5;
const ZLIB_CHUNK_BYTES = 1 << 20;

export async function checksumOf(content: Content): Promise<string> {
  let length = 0;
  let sum = 0;
  for await (const bytes of content instanceof Uint8Array ? [content] : content) {
    length += bytes.length;
    sum = crc32(bytes, sum);
  }
  return `${length}-${sum}`;
}

const nameOf = ({ frame, key, kind, checksum }: Checkpoint): string => [frame, key, kind, checksum].join(".");

const isMissing = (error: unknown): boolean => codeOf((error as Error).cause ?? error) === "ENOENT";

export class WorkFolder implements CheckpointStore {
  readonly checksumOf = checksumOf;
  /** The checkpoints that were there at the start, by frame. */
  readonly #found = new Map<number, Checkpoint[]>();
  readonly #writes = new Set<Promise<void>>();
  readonly #scratchFolders: string[] = [];
  #lock?: OutputLock;
  #isClosed = false;

  constructor(
    readonly path: string,
    private readonly call: CallContext,
  ) {
    for (const [frame, key, kind, checksum] of this.#names().map((name) => name.split("."))) {
      if (!checksum) continue;
      const checkpoints = this.#found.get(Number(frame)) ?? [];
      checkpoints.push({ frame: Number(frame), key, kind, checksum });
      this.#found.set(Number(frame), checkpoints);
    }
  }

  /** Runs `work` while no other render can take these frames of `output`, or without `frames` any part of it. Then closes. */
  async locked<Result>(output: string, frames: number[] | undefined, work: () => Promise<Result>): Promise<Result> {
    const lock = (this.#lock = new OutputLock(this.path, output, frames, this.call));
    try {
      await lock.hold().catch((cause: unknown) => {
        if (cause instanceof OutputInUseError) throw cause;
        throw new Error(`${dirname(this.path)} cannot be written to: ${causeOf(cause)}`, { cause });
      });
      return await work();
    } catch (cause) {
      if (cause instanceof OutputInUseError || !lock.wasLost) throw cause;
      const gone = `the work folder ${this.path} was deleted or moved during the render`;
      throw new Error(`${gone}; run the command again (${causeOf(cause)})`, { cause });
    } finally {
      await this.close();
    }
  }

  /** The frames that other renders are writing. */
  framesLockedByOthers(): Set<number> {
    return this.#lock?.framesLockedByOthers() ?? new Set();
  }

  found(frame: number): Checkpoint[] {
    return this.#found.get(frame) ?? [];
  }

  async read(checkpoint: Checkpoint): Promise<Uint8Array | undefined> {
    const bytes = await readFile(this.pathOf(checkpoint)).catch(() => undefined);
    return bytes && (await checksumOf(bytes)) === checkpoint.checksum ? bytes : undefined;
  }

  async open(checkpoint: Checkpoint): Promise<Blob | undefined> {
    const path = this.pathOf(checkpoint);
    return (await this.isIntact(checkpoint, path)) ? openAsBlob(path) : undefined;
  }

  deflate(bytes: Uint8Array, level: number): Promise<Uint8Array> {
    return promisify(deflateRaw)(bytes, { level, chunkSize: ZLIB_CHUNK_BYTES });
  }

  inflate(deflated: Uint8Array): Promise<Uint8Array> {
    return promisify(inflateRaw)(deflated, { chunkSize: ZLIB_CHUNK_BYTES });
  }

  async isIntact(checkpoint: Checkpoint, path: string): Promise<boolean> {
    return (await checksumOf(createReadStream(path)).catch(() => undefined)) === checkpoint.checksum;
  }

  /** Whether the file at `path` is one that an interrupted run wrote for this frame, of whatever scene. */
  async hasWritten(frame: number, path: string): Promise<boolean> {
    for (const checkpoint of this.found(frame)) {
      if (checkpoint.kind.startsWith("image-") && (await this.isIntact(checkpoint, path))) return true;
    }
    return false;
  }

  write(checkpoint: Checkpoint, content: () => Content): Promise<void> {
    return this.#track(() => writeFile(this.pathOf(checkpoint), content()));
  }

  /** Infinity if the disk does not say, as some network disks do not. */
  freeBytes(): Promise<number> {
    return statfs(dirname(this.path)).then(
      ({ bavail, bsize, blocks }) => (blocks > 0 ? bavail * bsize : Infinity),
      () => Infinity,
    );
  }

  pathOf(checkpoint: Checkpoint): string {
    return join(this.path, nameOf(checkpoint));
  }

  /** Writes an output here and then renames it, so that not even `kill -9` leaves a partial file among the outputs. */
  writeOutput(frame: number, path: string, content: () => Content): Promise<void> {
    return this.#track(async () => {
      await this.#lock?.hold();
      if (!isFolder(dirname(path))) await mkdir(dirname(path), { recursive: true });
      await writeAtomically(path, content(), this.#partialPathOf(frame));
    });
  }

  /** A new folder for ffmpeg to work in, which `close` deletes. */
  async scratch(frame: number): Promise<string> {
    const path = this.#partialPathOf(frame);
    this.#scratchFolders.push(path);
    await this.#track(async () => void (await mkdir(path, { recursive: true })));
    return path;
  }

  async delete(checkpoints: Checkpoint[]): Promise<void> {
    for (const checkpoint of checkpoints) await rm(this.pathOf(checkpoint), { force: true, maxRetries: 3 });
  }

  /** Deletes the files of the frames that are finished. */
  clear(isDone: (frame: number) => boolean): void {
    const framesLockedByOthers = this.framesLockedByOthers();
    for (const name of this.#names()) {
      const frame = parseInt(name);
      if (isDone(frame) && !framesLockedByOthers.has(frame))
        rmSync(join(this.path, name), { recursive: true, force: true, maxRetries: 3 });
    }
  }

  /** Waits for the writes under way and refuses more. Only checkpoints stay, and the folder goes if there are none. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#writes);
    for (const path of this.#scratchFolders) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    this.#lock?.release();
    // This fails if it was never made, or still holds something.
    tryOrUndefined(() => rmdirSync(this.path));
  }

  /** The name is random, since machines and containers that share a folder may have equal process ids. */
  #partialPathOf(frame: number): string {
    return join(this.path, `${frame}.${Math.random().toString(36).slice(2)}.part`);
  }

  #names(): string[] {
    return tryOrUndefined(() => readdirSync(this.path))?.filter((name) => /^\d+\./.test(name)) ?? [];
  }

  async #track(write: () => Promise<void>): Promise<void> {
    if (this.#isClosed) throw new Error("the render has ended");
    const writing = this.#withRetries(write);
    this.#writes.add(writing);
    await writing.finally(() => this.#writes.delete(writing));
  }

  async #withRetries(write: () => Promise<void>): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        mkdirSync(this.path, { recursive: true });
        return await write();
      } catch (error) {
        if (attempt === MAX_ATTEMPTS || !isMissing(error)) throw error;
      }
    }
  }
}
