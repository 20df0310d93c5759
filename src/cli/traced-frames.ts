import type { Region, Size } from "../../worker/index.ts";
import { cutFrame, pasteRegion } from "../farm/regions.ts";
import { inOrder, type FrameSource } from "../output/frames.ts";
import { frameIdentity, type SceneDocument } from "../scene/index.ts";
import { raysPerPixel, type Tracers } from "./tracers.ts";

/** Some tens of milliseconds: long enough to hide a message, short enough to share out evenly. */
const RAYS_PER_REGION = 250_000;
/** Sides are multiples of this, so that the kernel's groups of four pixels are full. */
const BAND_ROWS = 4;
/** Frames that are in hand at once take no more than this, unless there are only two. */
const BYTES_IN_HAND = 128 * 1024 * 1024;

/** Bands of whole rows, which are the cheapest to paste; parts of a band when even one is too much work. */
function defaultTile(document: SceneDocument): Size {
  const pixels = RAYS_PER_REGION / raysPerPixel(document);
  const { width } = document.settings;
  if (pixels >= width * BAND_ROWS) return { width, height: BAND_ROWS * Math.round(pixels / width / BAND_ROWS) };
  return { width: BAND_ROWS * Math.ceil(pixels / BAND_ROWS / BAND_ROWS), height: BAND_ROWS };
}

const isBlack = (rgba: Uint8Array): boolean => rgba.every((byte, at) => byte === 0 || at % 4 === 3);

/** The chosen frames of a scene, each traced when it is asked for. */
export class TracedFrames implements FrameSource {
  readonly width: number;
  readonly height: number;
  readonly fps: number;
  readonly count: number;
  readonly parallelism: number;
  /** Whether every frame so far has been black from edge to edge. */
  allBlack = true;
  private readonly tile: Size;
  private readonly movingAt: (frame: number) => number[];
  private latest?: { pose: string; rgba: Promise<Uint8Array> };
  private allQueued: Promise<unknown> = Promise.resolve();

  constructor(
    document: SceneDocument,
    private readonly frames: number[],
    private readonly tracers: Tracers,
    tileSide: number | undefined,
    private readonly onPixels: (count: number) => void,
  ) {
    ({ width: this.width, height: this.height, fps: this.fps } = document.settings);
    this.count = frames.length;
    this.parallelism = Math.max(
      2,
      Math.min(tracers.size + 2, Math.floor(BYTES_IN_HAND / (this.width * this.height * 4))),
    );
    this.tile = tileSide ? { width: tileSide, height: tileSide } : defaultTile(document);
    this.movingAt = frames.length > 1 ? frameIdentity(document).movingAt : () => [];
  }

  rgba(index: number): Promise<Uint8Array> {
    const pose = this.movingAt(this.frames[index]).join();
    if (this.latest?.pose === pose) this.onPixels(this.width * this.height);
    else this.latest = { pose, rgba: this.trace(this.frames[index]) };
    return this.latest.rgba;
  }

  /** A frame's regions are queued only after those of the frame before, because each change of frame costs a posing. */
  private trace(frame: number): Promise<Uint8Array> {
    const earlierQueued = this.allQueued;
    let onQueued: (value?: unknown) => void;
    this.allQueued = new Promise((resolve) => (onQueued = resolve));
    const regions = cutFrame(this, this.tile);
    function* announcingEnd(): Generator<Region> {
      yield* regions;
      onQueued();
    }
    return earlierQueued.then(() => this.assemble(frame, announcingEnd()));
  }

  private async assemble(frame: number, regions: Iterable<Region>): Promise<Uint8Array> {
    const rgba = new Uint8Array(this.width * this.height * 4);
    const traced = inOrder(regions, 8 * this.tracers.size, async (region) => {
      pasteRegion(rgba, this.width, region, await this.tracers.trace(frame, region));
      return region;
    });
    for await (const { width, height } of traced) this.onPixels(width * height);
    this.allBlack &&= isBlack(rgba);
    return rgba;
  }
}
