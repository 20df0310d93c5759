import { messageOf } from "../../farm/errors.ts";
import { readFrame } from "../../farm/frames.ts";
import { exportJob } from "../../farm/job-file.ts";
import { framesPerSegment } from "../../farm/plan.ts";
import { Segmenter } from "../../farm/segments.ts";
import { encodeFirstFrame, encodeVideo, joinVideo, zipFrames } from "../../output/index.ts";
import type { FrameSource, ImageFormat, OutputOptions } from "../../output/index.ts";
import { describeStoreFailure, type FarmStore, type Job } from "../../store/index.ts";
import { saveBlob, saveStream } from "../offline/save.ts";

export const JOB_EXTENSION = "tabfarm";

type Extension = "mp4" | "gif" | "zip" | typeof JOB_EXTENSION | ImageFormat;

const LOOK_AHEAD_MS = 1000;
const RETRY_MS = 30_000;

/** The files that a job can become. */
export class Downloads {
  /** How far along each file being made is, from 0 to 1. */
  shares = $state<Partial<Record<Extension, number>>>({});
  /** Of the files in a zip, and of a still's picture. */
  imageFormat = $state<ImageFormat>("png");
  video = $state.raw<Blob>();
  problem = $state<string>();
  readonly #segmenter: Segmenter;
  readonly #aborter = new AbortController();
  #ahead?: Promise<void>;
  #nextLookMs = 0;
  #joining?: Promise<Blob | undefined>;

  constructor(
    readonly store: FarmStore,
    readonly job: Job,
  ) {
    const { width, height, fps, isTransparent, frames } = job;
    this.#segmenter = new Segmenter(store, job, ({ start, end }, rgba) =>
      encodeVideo({ width, height, fps, isTransparent, count: end - start, rgba }, "mp4", {
        signal: this.#aborter.signal,
        onProgress: (share) => void (this.#joining && (this.shares.mp4 = (start + share * (end - start)) / frames)),
      }),
    );
  }

  /** While the job runs, encodes the segments that are ready. It may be called as often as the job changes. */
  encodeAhead(isSettled: (frame: number) => boolean): void {
    this.video = undefined;
    const isOneSegment = this.job.frames <= framesPerSegment(this.job);
    if (isOneSegment || this.#ahead || this.#joining || performance.now() < this.#nextLookMs) return;
    this.#ahead = this.#encodeReady(isSettled).then((pauseMs) => {
      this.#nextLookMs = performance.now() + pauseMs;
      this.#ahead = undefined;
    });
  }

  /** Gives undefined, and sets `problem`, if it fails. */
  makeVideo(): Promise<Blob | undefined> {
    const join = async (): Promise<Blob> => {
      await this.#ahead;
      return (this.video ??= await joinVideo(await this.#segmenter.all(), this.job.fps));
    };
    return (this.#joining ??= this.#track("mp4", join).finally(() => (this.#joining = undefined)));
  }

  async save(extension: Extension): Promise<void> {
    const name = `${this.job.name}.${extension}`;
    this.problem = undefined;
    if (extension === "mp4") {
      const video = await this.makeVideo();
      if (video) saveBlob(name, video);
    }
    // A second click while the file is being made should not save it twice.
    else if (!(extension in this.shares)) await this.#track(extension, () => this.#write(name, extension));
  }

  abort(): void {
    this.#aborter.abort();
  }

  /** Gives how long to wait before looking again. */
  async #encodeReady(isSettled: (frame: number) => boolean): Promise<number> {
    try {
      while (await this.#segmenter.encodeNext(isSettled)) this.problem = undefined;
      return LOOK_AHEAD_MS;
    } catch (error) {
      this.problem = `The video is not being encoded. ${describeStoreFailure(error)}`;
      return RETRY_MS;
    }
  }

  async #track<Result>(extension: Extension, work: () => Promise<Result>): Promise<Result | undefined> {
    this.problem = undefined;
    this.shares[extension] = 0;
    try {
      return await work();
    } catch (error) {
      this.problem = messageOf(error);
    } finally {
      delete this.shares[extension];
    }
  }

  async #write(name: string, extension: Exclude<Extension, "mp4">): Promise<void> {
    const onProgress = (share: number): void => void (extension in this.shares && (this.shares[extension] = share));
    const options: OutputOptions = { signal: this.#aborter.signal, onProgress };
    if (extension === JOB_EXTENSION) {
      const job = (await this.store.jobs()).find(({ id }) => id === this.job.id) ?? this.job;
      return saveStream(name, exportJob(this.store, job, onProgress));
    }
    const format = extension === "zip" ? this.imageFormat : extension;
    const source = await this.#frames(format === "exr" ? "halves" : "bytes");
    if (format === "gif") return saveBlob(name, await encodeVideo(source, format, options));
    if (extension === "zip")
      return saveStream(name, await zipFrames(source, format, { ...options, numbers: this.job.numbers }));
    saveBlob(name, await encodeFirstFrame(source, format));
  }

  async #frames(format: "bytes" | "halves"): Promise<FrameSource> {
    const { store, job } = this;
    const plan = await store.plan(job.id);
    const { width, height, fps, isTransparent, frames: count } = job;
    return { width, height, fps, isTransparent, count, rgba: (frame) => readFrame(store, job, plan, frame, format) };
  }
}
