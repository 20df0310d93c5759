import crc from "crc-32";
import { DrawingFile } from "../scene/geometry/drawing-file.ts";
import { viewGrids } from "../scene/geometry/grids.ts";
import { decodeMesh, encodeMesh, type Mesh } from "../scene/geometry/mesh.ts";
import { decodeImage, imageSize, type DecodedImage } from "../scene/images/index.ts";
import { LIMITS } from "../scene/index.ts";
import { decodeLut } from "../scene/lut.ts";
import type { Vector } from "../scene/maths.ts";
import { checkCount, FILE_LIMITS, overLimit } from "./limits.ts";
import { openError } from "./report.ts";

export interface ImageSummary {
  /** Red, green and blue, from 0 to 1. */
  mean: Vector;
  /** The fractions of its pixels that are nearly opaque, and nearly transparent. */
  opaque: number;
  clear: number;
  hasAlpha: boolean;
}

/** Reports an error at the location that names the image. */
type OnError = (cause: string) => void;

const ALPHA_MARGIN = 8;
const MAX_SUMMARY_PIXELS = 65_536;

function summarise({ rgba, isRgbe }: DecodedImage): ImageSummary {
  const counts = [0, 1, 2, 3].map(() => new Array<number>(256).fill(0));
  // With an odd step, the samples do not fall in a few columns of an image whose width is a power of two.
  const step = 4 * (Math.floor(rgba.length / 4 / MAX_SUMMARY_PIXELS) | 1);
  for (let at = 0; at < rgba.length; at += step) {
    for (let channel = 0; channel < 4; channel++) counts[channel][rgba[at + channel]]++;
  }
  const pixels = Math.ceil(rgba.length / step);
  const meanOf = (at: number): number =>
    counts[at].reduce((sum, count, byte) => sum + count * (byte / 255), 0) / pixels;
  // RGBE has an exponent in alpha's place.
  const alphas = isRgbe ? counts[3].map((_, byte) => (byte === 255 ? pixels : 0)) : counts[3];
  const fractionOf = (levels: number[]): number => levels.reduce((sum, count) => sum + count) / pixels;
  return {
    mean: [meanOf(0), meanOf(1), meanOf(2)],
    opaque: fractionOf(alphas.slice(-ALPHA_MARGIN)),
    clear: fractionOf(alphas.slice(0, ALPHA_MARGIN)),
    hasAlpha: alphas[255] < pixels,
  };
}

function areEqual(a: Uint8Array, b: Uint8Array): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at === a.length && at === b.length;
}

/** The files that a scene will carry, kept within the limits on their totals. */
export class Assets {
  readonly files = new Map<string, Uint8Array>();
  readonly drawings = new Map<string, DrawingFile>();
  private readonly images = new Map<string, { onError: OnError; summary?: Promise<ImageSummary | undefined> }>();
  private readonly totals = { imagePixels: 0, triangles: 0, vertices: 0, meshBytes: 0 };

  constructor(private readonly sceneFile: string) {}

  /** Reads only the header, so that limits are checked before any image is decoded. */
  addImage(bytes: Uint8Array, onError: OnError, name = this.nameByContent("image", bytes)): string {
    if (this.images.has(name)) return name;
    const { width, height } = imageSize(bytes);
    this.count("imagePixels", width * height, "pixels of images");
    this.files.set(name, bytes);
    this.images.set(name, { onError });
    return name;
  }

  hasImage(bytes: Uint8Array): boolean {
    return [...this.images.keys()].some((name) => areEqual(this.files.get(name)!, bytes));
  }

  /** Undefined, after reporting an error, if the image does not decode. */
  summaryOf(name: string): Promise<ImageSummary | undefined> {
    const image = this.images.get(name)!;
    const onError = ({ message }: Error): undefined => void image.onError(message);
    return (image.summary ??= decodeImage(this.files.get(name)!).then(summarise, onError));
  }

  /** Decodes each image once, so that no volunteer is the first to learn that one is broken. */
  async verifyImages(): Promise<void> {
    for (const name of this.images.keys()) await this.summaryOf(name);
  }

  addMesh(mesh: Mesh): string {
    return this.addMeshFile(encodeMesh(mesh));
  }

  addMeshFile(bytes: Uint8Array, name = this.nameByContent("mesh", bytes)): string {
    if (this.files.has(name)) return name;
    const { indices, positions } = decodeMesh(bytes);
    this.count("triangles", indices.length / 3, "triangles");
    this.count("vertices", positions.length / 3, "vertices");
    this.checkRoomFor(bytes.length);
    this.totals.meshBytes += bytes.length;
    this.files.set(name, bytes);
    return name;
  }

  addDrawingFile(bytes: Uint8Array, name = this.nameByContent("drawing", bytes)): string {
    if (this.drawings.has(name)) return name;
    this.checkRoomFor(bytes.length);
    this.drawings.set(name, new DrawingFile(bytes));
    this.totals.meshBytes += bytes.length;
    this.files.set(name, bytes);
    return name;
  }

  addGridFile(bytes: Uint8Array, name = this.nameByContent("grid", bytes)): string {
    if (this.files.has(name)) return name;
    viewGrids(bytes);
    this.checkRoomFor(bytes.length);
    this.totals.meshBytes += bytes.length;
    this.files.set(name, bytes);
    return name;
  }

  addLutFile(bytes: Uint8Array, name = this.nameByContent("lut", bytes)): string {
    decodeLut(bytes);
    this.files.set(name, bytes);
    return name;
  }

  checkRoomFor(meshBytes: number): void {
    if (this.totals.meshBytes + meshBytes <= FILE_LIMITS.geometryBytes) return;
    throw openError({ file: this.sceneFile }, `its geometry ${overLimit(FILE_LIMITS.geometryBytes)}`);
  }

  private count(total: "imagePixels" | "triangles" | "vertices", more: number, things: string): void {
    this.totals[total] += more;
    checkCount({ file: this.sceneFile }, this.totals[total], LIMITS[total], things);
  }

  /**
   * Equal bytes get one name. CRC-32 is ten times as fast as a cryptographic hash, and a comparison settles collisions.
   */
  private nameByContent(kind: string, bytes: Uint8Array): string {
    let name = `${kind}:${(crc.buf(bytes) >>> 0).toString(36)}`;
    while (this.files.has(name) && !areEqual(this.files.get(name)!, bytes)) name += "+";
    return name;
  }
}
