import type { Locations } from "./ffmpeg-arguments.ts";

/** One run of ffmpeg. */
export interface FfmpegJob {
  /** All but the output's name. */
  arguments(where: Locations): string[];
  frames: AsyncIterable<Uint8Array> | Uint8Array[];
  files: Record<string, Blob>;
  output: string;
  /** Hears how many seconds of video are written. */
  onProgress?: (seconds: number) => void;
}

/** The system's ffmpeg, or ffmpeg.wasm in a page or in Node. */
export interface Encoder {
  /** Tells apart encoders whose segments may not join. */
  name?: string;
  /** The most raw video to give one job. */
  segmentBytes: number;
  run(job: FfmpegJob, signal?: AbortSignal): Promise<Blob>;
}

/** ffmpeg names the cause in its last lines. */
export const ffmpegFailure = (log: string[]): Error => new Error(`ffmpeg failed: ${log.slice(-4).join(" / ")}`);
