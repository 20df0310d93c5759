import { openAsBlob } from "node:fs";
import { areaOf, type PixelFormat } from "../../worker/index.ts";
import type { PackedScene } from "../farm/assets.ts";
import { frameKeys, keyOfFacts, type FrameKeys } from "../farm/frame-keys.ts";
import type { Keeper } from "../output/frames.ts";
import type { Scene } from "../scene/index.ts";
import { note, warn } from "./events.ts";
import { causeOf } from "./messages.ts";
import type { Content } from "./temporary.ts";
import { bytesIn, checksumOf, type Piece, type WorkFolder } from "./work-folder.ts";

/** Changes when pieces of the same name would mean something else. */
const LAYOUT_VERSION = 1;
/** A segment of video has so many pixels that starting an encoder for it takes no time to speak of. */
const SEGMENT_PIXELS = 2 ** 30;
/** x264's own distance between keyframes, so segments add next to none. */
const FEWEST_SEGMENT_FRAMES = 250;
/** Of the disk's free room. The rest is left for the output. */
const MOST_DRAFT_SHARE = 0.25;

export interface KeptJob {
  scene: Scene;
  format: PixelFormat;
  backend: string;
  afterUpdate?: "mix" | "retrace";
  /** The numbers of the frames, by index. */
  frames: number[];
  /** Hears of frames that need no tracing. */
  onInherited(this: void, count: number): void;
}

/** Node's hashing is several times as fast as the farm's, and slow to load. */
export const fileHashesOf = ({ files }: Scene): PackedScene["files"] =>
  [...files].map(([name, bytes]) => ({
    name,
    hash: process.getBuiltinModule("node:crypto").hash("sha256", bytes),
    size: bytes.length,
  }));

/** What one render leaves in a work folder for the next, and takes from the last. Frames are given by index. */
export class KeptWork implements Keeper {
  readonly segmentFrames: number;
  /** By index: what a frame's image or segment makes needless. */
  readonly #drafts = new Map<number, Piece[]>();
  readonly #writes = new Set<Promise<unknown>>();
  readonly #keys: string[] = [];
  #draftBytes = 0;
  #frameKeys?: FrameKeys;
  #isStopped = false;

  constructor(
    readonly folder: WorkFolder,
    private readonly job: KeptJob,
  ) {
    const pixels = areaOf(job.scene.document.settings);
    this.segmentFrames = Math.max(FEWEST_SEGMENT_FRAMES, Math.floor(SEGMENT_PIXELS / pixels));
    const begun = [...job.frames.keys()].filter((index) => folder.found(job.frames[index]).length > 0);
    if (begun.some((index) => this.found(index).length > 0)) note("resuming an interrupted render");
    else if (begun.length > 0)
      note("the scene, the options or Tabfarm changed since the last try, so it starts afresh");
  }

  /** Stands for all that decides a frame's pixels. A short still never needs it, so nothing is hashed before. */
  keyAt(index: number): string {
    const { still, poseAt } = (this.#frameKeys ??= this.#hashScene());
    return (this.#keys[index] ??= keyOfFacts(still, poseAt(this.job.frames[index])));
  }

  /** An earlier run's pieces of this very picture. */
  found(index: number): Piece[] {
    return this.folder.found(this.job.frames[index]).filter(({ key }) => key === this.keyAt(index));
  }

  /** Keeps a piece until the frame's image or segment is. */
  async keepDraft(index: number, kind: string, bytes: Uint8Array): Promise<void> {
    const freeBytes = await this.folder.freeBytes();
    if (this.#draftBytes + bytes.length > MOST_DRAFT_SHARE * (this.#draftBytes + freeBytes)) return;
    this.#draftBytes += bytes.length;
    const piece = await this.#pieceOf(index, kind, bytes);
    this.#drafts.set(index, [...(this.#drafts.get(index) ?? []), piece]);
    await this.#write(piece, () => bytes);
  }

  /** The file is its own record of the work, so only its checksum is kept: first, since a kill may come in between. */
  async image(index: number, path: string, recipe: unknown, encode: () => Promise<Uint8Array>): Promise<void> {
    const { frames, onInherited } = this.job;
    const kind = (): string => `image-${keyOfFacts(recipe)}`;
    for (const piece of this.found(index)) {
      if (piece.kind === kind() && (await this.folder.isIntact(piece, path))) return onInherited(1);
    }
    const bytes = await encode();
    if (frames.length > 1) await this.#write(await this.#pieceOf(index, kind(), bytes), () => new Uint8Array());
    await this.folder.deliver(frames[index], path, () => bytes);
    await this.#dropDrafts([index]);
  }

  async encoded(indices: number[], recipe: unknown, encode: () => Promise<Blob>): Promise<Blob> {
    if (indices.length === this.job.frames.length) return encode();
    const kind = `encoded-${keyOfFacts(recipe, ...indices.map((index) => this.keyAt(index)))}`;
    for (const piece of this.found(indices[0])) {
      if (piece.kind !== kind || !(await this.folder.isIntact(piece))) continue;
      this.job.onInherited(indices.length);
      return openAsBlob(this.folder.pathOf(piece));
    }
    const blob = await encode();
    await this.#write(await this.#pieceOf(indices[0], kind, blob.stream()), () => blob.stream());
    await this.#dropDrafts(indices);
    return blob;
  }

  /** After this, nothing more is written. */
  async settle(): Promise<void> {
    this.#isStopped = true;
    await Promise.all(this.#writes);
  }

  #hashScene(): FrameKeys {
    const { scene, format, backend } = this.job;
    const kernel = [KERNEL_VERSION, LAYOUT_VERSION, backend].join();
    return frameKeys(scene.document, fileHashesOf(scene), { kernel, format });
  }

  async #pieceOf(index: number, kind: string, content: Content): Promise<Piece> {
    return { frame: this.job.frames[index], key: this.keyAt(index), kind, checksum: await checksumOf(content) };
  }

  /** The render is worth more than the means to resume it. */
  async #write(piece: Piece, content: () => Content): Promise<void> {
    if (this.#isStopped) return;
    const written = this.folder.write(piece, content).catch(async (error: unknown) => {
      if (!this.#isStopped) warn(`${this.folder.path}: ${causeOf(error)}, so no more work is kept for resuming`);
      this.#isStopped = true;
      // They may be what fills the disk.
      await this.folder.delete([piece, ...[...this.#drafts.values()].flat()]).catch(() => {});
    });
    this.#writes.add(written);
    await written;
    this.#writes.delete(written);
  }

  async #dropDrafts(indices: number[]): Promise<void> {
    for (const index of indices) {
      const inherited = this.found(index).filter(({ kind }) => kind.startsWith("rows-"));
      const own = this.#drafts.get(index) ?? [];
      this.#drafts.delete(index);
      for (const piece of own) this.#draftBytes -= bytesIn(piece);
      await this.folder.delete([...inherited, ...own]);
    }
  }
}
