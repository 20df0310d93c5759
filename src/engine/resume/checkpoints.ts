import { areaOf, type PixelFormat, TRACER_VERSION } from "../../../worker/index.ts";
import type { PackedScene } from "../../farm/swarm/assets.ts";
import type { SegmentCache } from "../../output/frames.ts";
import type { Scene } from "../../scene/index.ts";
import { frameKeys, hashOfValues } from "../jobs/frame-keys.ts";
import { bytesIn, type Checkpoint, type CheckpointStore, type Content } from "./checkpoint-store.ts";

/** Changes when checkpoints of the same name would mean something else. */
const LAYOUT_VERSION = 1;
/** A segment of video has so many pixels that starting an encoder for it takes no time to speak of. */
const SEGMENT_PIXELS = 2 ** 30;
/** x264's own distance between keyframes, so segments add next to none. */
const MIN_SEGMENT_FRAMES = 250;
/** Saved rows may take this share of the disk's free room. The rest is left for the output. */
const MAX_ROWS_SHARE = 0.25;

/** A checkpoint's key is a hash, a hyphen and its tracer's version. The keys of this one tracer have only the hash. */
const UNNAMED_TRACER = "eeeeb8d94d688a3e";

interface Band {
  y: number;
  height: number;
}

const hashIn = ({ key }: Checkpoint): string => key.split("-")[0];
const tracerOf = ({ key }: Checkpoint): string => key.split("-")[1] ?? UNNAMED_TRACER;
const isByOtherTracer = (checkpoint: Checkpoint): boolean => tracerOf(checkpoint) !== TRACER_VERSION;

/** The rows that a checkpoint holds, if it is a band of a frame. */
function bandOf({ kind }: Checkpoint): Band | undefined {
  const [name, y, height] = kind.split("-");
  return name === "rows" ? { y: Number(y), height: Number(height) } : undefined;
}

export interface CheckpointedJob {
  scene: Scene;
  format: PixelFormat;
  backend: string;
  /** The numbers of the frames, by index. */
  frames: number[];
  fileHashes(this: void): PackedScene["files"];
  /** Asked only if another release's tracer finished some frames. */
  keepsOtherTracersFrames(this: void): boolean;
  onNote(this: void, message: string): void;
  /** Hears of frames that need no tracing. */
  onResumed(this: void, count: number): void;
  /** After this, the job goes on without checkpoints. */
  onWriteFailed(this: void, error: unknown): void;
}

/** What one run of a streamed job leaves for the next, and takes from the last. Frames are given by index. */
export class Checkpoints implements SegmentCache {
  readonly segmentFrames: number;
  /** By index, the saved rows, which a frame's image or segment will replace. */
  readonly #rows = new Map<number, Checkpoint[]>();
  readonly #writes = new Set<Promise<unknown>>();
  /** By tracer, the key of each frame. */
  readonly #keyFunctions = new Map<string, (index: number) => string>();
  #mixesTracers = true;
  #rowBytes = 0;
  #isStopped = false;

  constructor(
    readonly store: CheckpointStore,
    private readonly job: CheckpointedJob,
  ) {
    const pixels = areaOf(job.scene.document.settings);
    this.segmentFrames = Math.max(MIN_SEGMENT_FRAMES, Math.floor(SEGMENT_PIXELS / pixels));
    const begun = [...job.frames.keys()].filter((index) => store.found(job.frames[index]).length > 0);
    if (begun.some((index) => this.found(index).some(isByOtherTracer))) {
      this.#mixesTracers = job.keepsOtherTracersFrames();
    }
    if (begun.some((index) => this.found(index).length > 0)) job.onNote("resuming an interrupted render");
    else if (begun.length > 0 && this.#mixesTracers)
      job.onNote("the scene, the options or Tabfarm changed since the last try, so it starts afresh");
  }

  /** Stands for all that decides a frame's pixels. A short still never needs it, so nothing is hashed before. */
  keyAt(index: number, tracer = TRACER_VERSION): string {
    if (!this.#keyFunctions.has(tracer)) this.#keyFunctions.set(tracer, this.#keyFunctionFor(tracer));
    return this.#keyFunctions.get(tracer)!(index);
  }

  /** An earlier run's checkpoints of this very picture. They are all by one tracer, so that no frame mixes two. */
  found(index: number): Checkpoint[] {
    const fitting = this.store
      .found(this.job.frames[index])
      .filter((checkpoint) => hashIn(checkpoint) === this.keyAt(index, tracerOf(checkpoint)));
    const by = (tracer: string): Checkpoint[] => fitting.filter((checkpoint) => tracerOf(checkpoint) === tracer);
    const others = this.#mixesTracers ? new Set(fitting.map(tracerOf)) : [];
    return [TRACER_VERSION, ...others].map(by).find((checkpoints) => this.#isWhole(checkpoints)) ?? by(TRACER_VERSION);
  }

  /** The frame's kept rows that are intact. This tracer never completes another's frame. */
  async bands(index: number): Promise<(Band & { pixels: Uint8Array })[]> {
    const checkpoints = this.found(index).filter(bandOf);
    const contents = await Promise.all(checkpoints.map((checkpoint) => this.store.read(checkpoint)));
    const intact = checkpoints.filter((_, at) => contents[at]);
    if (intact.some(isByOtherTracer) && !this.#isWhole(intact)) return [];
    const pixels = await Promise.all(contents.filter((bytes) => !!bytes).map((bytes) => this.store.inflate(bytes)));
    return intact.map((checkpoint, at) => ({ ...bandOf(checkpoint)!, pixels: pixels[at] }));
  }

  /** Saves rows until the frame's image or segment is saved. */
  async saveRows(index: number, kind: string, bytes: Uint8Array): Promise<void> {
    const freeBytes = await this.store.freeBytes();
    if (this.#rowBytes + bytes.length > MAX_ROWS_SHARE * (this.#rowBytes + freeBytes)) return;
    this.#rowBytes += bytes.length;
    const checkpoint = await this.#checkpointOf(index, kind, bytes);
    this.#rows.set(index, [...(this.#rows.get(index) ?? []), checkpoint]);
    await this.#write(checkpoint, () => bytes);
  }

  /** The file is its own record of the work, so only its checksum is kept: first, since a kill may come in between. */
  async image(index: number, path: string, recipe: unknown, encode: () => Promise<Uint8Array>): Promise<void> {
    const { frames, onResumed } = this.job;
    const kind = (): string => `image-${hashOfValues(recipe)}`;
    for (const checkpoint of this.found(index)) {
      if (checkpoint.kind === kind() && (await this.store.isIntact(checkpoint, path))) return onResumed(1);
    }
    const bytes = await encode();
    if (frames.length > 1) await this.#write(await this.#checkpointOf(index, kind(), bytes), () => new Uint8Array());
    await this.store.writeOutput(frames[index], path, () => bytes);
    await this.#deleteRows([index]);
  }

  async getOrEncode(
    indices: number[],
    recipe: unknown,
    encode: () => Promise<Blob>,
    isUsable?: (kept: Blob) => Promise<boolean>,
  ): Promise<Blob> {
    if (indices.length === this.job.frames.length) return encode();
    const kindBy = (tracer: string): string =>
      `encoded-${hashOfValues(recipe, ...indices.map((index) => this.keyAt(index, tracer)))}`;
    for (const checkpoint of this.found(indices[0])) {
      const kept = checkpoint.kind === kindBy(tracerOf(checkpoint)) && (await this.store.open(checkpoint));
      if (!kept || (isUsable && !(await isUsable(kept)))) continue;
      this.job.onResumed(indices.length);
      return kept;
    }
    const blob = await encode();
    await this.#write(await this.#checkpointOf(indices[0], kindBy(TRACER_VERSION), blob.stream()), () => blob.stream());
    await this.#deleteRows(indices);
    return blob;
  }

  /** After this, nothing more is written. */
  async close(): Promise<void> {
    this.#isStopped = true;
    await Promise.all(this.#writes);
  }

  #keyFunctionFor(tracer: string): (index: number) => string {
    const { scene, format, backend, frames, fileHashes } = this.job;
    const kernel = [tracer, LAYOUT_VERSION, backend].join();
    const { still, poseAt } = frameKeys(scene.document, fileHashes(), { kernel, format });
    const keys: string[] = [];
    return (index) => (keys[index] ??= hashOfValues(still, poseAt(frames[index])));
  }

  /** Whether the checkpoints make a frame: an image or a segment does, and so do bands that leave no row out. */
  #isWhole(checkpoints: Checkpoint[]): boolean {
    const bands = checkpoints.flatMap((checkpoint) => bandOf(checkpoint) ?? []).sort((a, b) => a.y - b.y);
    const reached = bands.reduce((row, { y, height }) => (y <= row ? Math.max(row, y + height) : row), 0);
    return bands.length < checkpoints.length || reached === this.job.scene.document.settings.height;
  }

  async #checkpointOf(index: number, kind: string, content: Content): Promise<Checkpoint> {
    const key = `${this.keyAt(index)}-${TRACER_VERSION}`;
    return { frame: this.job.frames[index], key, kind, checksum: await this.store.checksumOf(content) };
  }

  /** The render is worth more than the means to resume it. */
  async #write(checkpoint: Checkpoint, content: () => Content): Promise<void> {
    if (this.#isStopped) return;
    const written = this.store.write(checkpoint, content).catch(async (error: unknown) => {
      if (!this.#isStopped) this.job.onWriteFailed(error);
      this.#isStopped = true;
      // They may be what fills the disk.
      await this.store.delete([checkpoint, ...[...this.#rows.values()].flat()]).catch(() => {});
    });
    this.#writes.add(written);
    await written;
    this.#writes.delete(written);
  }

  async #deleteRows(indices: number[]): Promise<void> {
    for (const index of indices) {
      const inherited = this.found(index).filter(bandOf);
      const own = this.#rows.get(index) ?? [];
      this.#rows.delete(index);
      for (const checkpoint of own) this.#rowBytes -= bytesIn(checkpoint);
      await this.store.delete([...inherited, ...own]);
    }
  }
}
