import type { Scene } from "../src/scene/index.ts";
import { Film, MOST_BATCH_PIXELS, type FilmFormat, type Region } from "./kernel/film.ts";
import { recordKernel, type Kernel } from "./kernel/index.ts";
import { floatsIn } from "./kernel/scene-data.ts";
import { compileToWasm, type WasmKernel } from "./lanes/wasm/index.ts";

export type { Region };

/** One register of rays leaves the processor waiting on each result; a second fills the gaps. More only spill. */
const REGISTERS_OF_RAYS = 2;
/** Engines swap in optimised code only between calls, so each call traces about this many samples. */
const SAMPLES_PER_CALL = 4096;
/** Lanes finish their last pixels at different times; a call needs enough pixels for that not to matter. */
const FEWEST_PIXELS_PER_CALL = 64;

/** Traces regions of one scene on this thread. */
export class Tracer {
  private posedFrame?: number;

  private constructor(
    private readonly kernel: Kernel,
    private readonly wasm: WasmKernel,
  ) {}

  /** Decodes the scene's images, then records and compiles its kernel. */
  static async load(scene: Scene, format: FilmFormat = "bytes"): Promise<Tracer> {
    const kernel = await recordKernel(scene, format);
    return new Tracer(kernel, await compileToWasm(kernel.program, kernel.buffers, REGISTERS_OF_RAYS));
  }

  /** Pixels in the film's format (RGBA bytes unless asked otherwise), row by row from the top. */
  trace(frame: number, region: Region): Uint8Array<ArrayBuffer> {
    const { data, film } = this.kernel;
    if (frame !== this.posedFrame) data.write(frame, this.wasm.words);
    this.posedFrame = frame;

    const [batch, traced] = [floatsIn(this.wasm.words(film.batch)), this.wasm.words(film.pixels)];
    const wordsPerPixel = film.pixels.words / MOST_BATCH_PIXELS;
    const { invocations } = this.wasm;
    const total = region.width * region.height;
    const perCall = Math.max(
      FEWEST_PIXELS_PER_CALL,
      invocations * Math.floor(SAMPLES_PER_CALL / invocations / data.settings.samples),
    );
    const pixels = new Uint32Array(total * wordsPerPixel);
    for (let first = 0; first < total; first += perCall) {
      const count = Math.min(perCall, total - first);
      batch.set(Film.describe({ region, first, count, invocations }));
      this.wasm.run();
      pixels.set(traced.subarray(0, count * wordsPerPixel), first * wordsPerPixel);
    }
    return new Uint8Array(pixels.buffer);
  }
}
