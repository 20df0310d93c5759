import type { Scene, SceneDocument } from "../src/scene/index.ts";
import { poseAt, shutterOffsets, shutterSweeps } from "../src/scene/pose.ts";
import type { Backend, Runner } from "./backends/backend.ts";
import { createRunnerLock } from "./backends/runner-lock.ts";
import type { AovSource } from "./denoiser/denoiser.ts";
import type { SceneData } from "./kernel/data/scene-data.ts";
import type { Film } from "./kernel/film/film.ts";
import { recordKernel } from "./kernel/index.ts";
import type { PixelFormat } from "./post/pixel-format.ts";
import { areaOf, type Region } from "./regions.ts";

/** Runs a ray-traced scene's kernel over regions of its frames. */
export class RayRenderer {
  private readonly lock = createRunnerLock();
  private posedAt?: number;

  private constructor(
    private readonly document: SceneDocument,
    private readonly data: SceneData,
    private readonly film: Film,
    readonly runner: Runner,
  ) {}

  /** Opens the scene's files, compiles its kernel, and builds everything that is the same in all frames. */
  static async load(scene: Scene, format: PixelFormat, backend: Backend): Promise<RayRenderer> {
    const kernel = await recordKernel(scene, { format, ...backend.filmFor(scene.document.settings) });
    const renderer = new RayRenderer(scene.document, kernel.data, kernel.film, await backend.compile(kernel));
    renderer.pose(0);
    return renderer;
  }

  /** The film's words for each pixel, row by row from the top: AOVs if the scene is denoised, else finished pixels. */
  async render(frame: number, region: Region): Promise<Uint32Array<ArrayBuffer>> {
    const { pixelWords, options } = this.film;
    const pixels = new Uint32Array(areaOf(region) * pixelWords);
    await this.lock(async (awaitLater) => {
      for (let first = 0; first < areaOf(region); first += options.pixels) {
        const count = Math.min(options.pixels, areaOf(region) - first);
        await this.fillFilm(frame, region, first, count);
        awaitLater(this.runner.read(0, pixels.subarray(first * pixelWords, (first + count) * pixelWords)));
      }
    });
    return pixels;
  }

  /** Nothing is traced until a denoiser asks. */
  aovSource(frame: number, region: Region): AovSource {
    return {
      region,
      read: async () => ({ region, pixels: await this.render(frame, region) }),
      onFilm: (submit) =>
        this.lock(async (awaitLater) => {
          await this.fillFilm(frame, region, 0, areaOf(region));
          awaitLater(submit());
        }),
    };
  }

  /** Motion blur poses the scene at several times, and gives each an equal part of the samples. */
  private async fillFilm(frame: number, region: Region, first: number, count: number): Promise<void> {
    const { settings } = this.document;
    const offsets = shutterOffsets(settings);
    const ends = shutterSweeps(settings);
    for (const [sweep, end] of ends.entries()) {
      const start = ends[sweep - 1] ?? 0;
      const samplesBefore = (index: number): number => start + Math.floor((index * (end - start)) / offsets.length);
      for (const [index, offset] of offsets.entries()) {
        this.pose(frame + offset);
        const samples = [samplesBefore(index), samplesBefore(index + 1)] as const;
        await this.runner.trace({ region, first, count, slot: 0, samples });
      }
    }
  }

  private pose(frame: number): void {
    if (frame !== this.posedAt) this.runner.send(this.data.write(poseAt(this.document, frame), this.runner.words));
    this.posedAt = frame;
  }
}
