// Every image of a scene in one buffer: the linear value of each sRGB byte, a record for each mip level, then texels.
// A 16-bit image's texels take two words each, and add a table of the linear value of each 16-bit sRGB sample.
import type { DecodedImage, ImageSize } from "../../../src/scene/images/image.ts";
import type { ImageMap } from "../../../src/scene/schema/images.ts";
import { imagesIn } from "../../../src/scene/walk.ts";
import { add, and, choose, clamp, floatsIn, floor } from "../../lanes/index.ts";
import { loadFloat, loadUint, loadUintField, lt, mix, mul } from "../../lanes/index.ts";
import { neg, not, select, sub, uint, vec3 } from "../../lanes/index.ts";
import type { Buffer, Float, Uint } from "../../lanes/index.ts";
import {
  TEXEL_FORMATS,
  type ImageRow,
  type Images,
  type Rgba,
  type StoredImage,
  type TexelFormat,
} from "../base/texture.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Fields } from "../data/table.ts";
import { fillMipmap, LINEAR_OF_BYTE, linearOf16Bit, mipLevels, type MipLevel } from "./mipmap.ts";
import { BLOCK_WORDS, rgbeScale, wrapped } from "./texels.ts";

/** A `MipLevel` in the kernel. */
interface Level {
  start: Uint;
  width: Float;
  height: Float;
}

const BYTE_VALUES = 256;
const VALUES_16_BIT = 0x1_0000;
const LEVELS_AT = BYTE_VALUES;
const LEVEL_WORDS = 4;
/** More than halving the largest image can make. */
const MAX_LEVELS = 16;
const BLACK: Rgba = [0, 0, 0, 0];

/** Only the images in `mipmapped` get smaller levels. */
export function layOutImages(
  images: ReadonlyMap<string, ImageSize>,
  mipmapped: ReadonlySet<string>,
): { levels: Map<string, MipLevel[]>; srgb16At: number; words: number } {
  const srgb16At = LEVELS_AT + images.size * MAX_LEVELS * LEVEL_WORDS;
  let words = srgb16At + ([...images.values()].some(({ is16Bit }) => is16Bit) ? VALUES_16_BIT : 0);
  const levels = new Map<string, MipLevel[]>();
  for (const [file, image] of images) {
    const texelWords = image.is16Bit ? 2 : 1;
    levels.set(file, mipLevels(image, Math.ceil(words / BLOCK_WORDS) * BLOCK_WORDS, mipmapped.has(file), texelWords));
    const { start, width, height } = levels.get(file)!.at(-1)!;
    words = start + width * height * texelWords;
  }
  return { levels, srgb16At, words };
}

function formatOf(image: DecodedImage): TexelFormat {
  if (image.isRgbe || image.isHalf) return image.isRgbe ? "rgbe" : "half";
  const samples = image.rgba16 ?? image.rgba;
  const opaque = image.rgba16 ? 0xffff : 0xff;
  let at = 3;
  while (at < samples.length && samples[at] === opaque) at += 4;
  return `${at < samples.length ? "rgba" : "rgb"}${image.rgba16 ? 16 : 8}`;
}

export class ImageStore implements Images {
  readonly buffer: Buffer;
  private readonly srgb16At: number;
  /** What does not depend on an image's use. */
  private readonly rows = new Map<string, Omit<ImageRow, "filter" | "wrapU" | "wrapV">>();
  /** The images that some texture reads as sRGB, whose mipmaps must be averaged so. */
  private readonly srgbFiles = new Set<string>();
  private knownFormats?: Map<string, number>;

  constructor(
    data: SceneData,
    private readonly images: ReadonlyMap<string, DecodedImage>,
    mipmapped: ReadonlySet<string>,
  ) {
    const layout = layOutImages(images, mipmapped);
    this.srgb16At = layout.srgb16At;
    for (const [file, { width, height, isRgbe, is16Bit = false }] of images) {
      const levels = layout.levels.get(file)!;
      const start = levels[0].start / BLOCK_WORDS;
      const firstLevel = this.rows.size * MAX_LEVELS;
      const maxLevel = isRgbe ? 0 : levels.length - 1;
      this.rows.set(file, {
        start,
        width,
        height,
        firstLevel,
        maxLevel,
        encoding: isRgbe ? "rgbe" : "linear",
        is16Bit,
      });
    }
    this.buffer = data.block("texels", layout.words, false, (target) => {
      floatsIn(target).set(LINEAR_OF_BYTE.srgb);
      for (const [file, { firstLevel, maxLevel, is16Bit }] of this.rows) {
        const levels = layout.levels.get(file)!;
        const records = levels.flatMap(({ start, width, height }) => [start, width, height, 0]);
        target.set(records, LEVELS_AT + firstLevel * LEVEL_WORDS);
        const image = images.get(file)!;
        const offset = target.byteOffset + levels[0].start * 4;
        if (image.rgba16) new Uint16Array(target.buffer, offset).set(image.rgba16);
        else new Uint8Array(target.buffer, offset).set(image.rgba);
        const encoding = this.srgbFiles.has(file) ? "srgb" : "linear";
        const toLinear = is16Bit ? linearOf16Bit(encoding) : LINEAR_OF_BYTE[encoding];
        if (is16Bit && encoding === "srgb") floatsIn(target).set(toLinear, this.srgb16At);
        if (maxLevel > 0) fillMipmap(target, levels, toLinear);
      }
    }).buffer;
  }

  /** Finding them reads every texel, so only scenes with graphs do it, and before the decoded images are freed. */
  private get formatsByFile(): Map<string, number> {
    this.knownFormats ??= new Map(
      [...this.images].map(([file, each]) => [file, TEXEL_FORMATS.indexOf(formatOf(each))]),
    );
    return this.knownFormats;
  }

  get formats(): ReadonlySet<number> {
    return new Set(this.formatsByFile.values());
  }

  stored(file: string): StoredImage {
    const { start, width, height } = this.rows.get(file)!;
    return { start, width, height, format: this.formatsByFile.get(file)! };
  }

  row({ file, filter, wrap }: Pick<ImageMap, "file" | "filter" | "wrap">, isSrgb: boolean): ImageRow {
    if (isSrgb) this.srgbFiles.add(file);
    const row = this.rows.get(file)!;
    const maxLevel = filter === "linear" ? row.maxLevel : 0;
    const encoding = isSrgb && row.encoding === "linear" ? "srgb" : row.encoding;
    return { ...row, maxLevel, encoding, filter, wrapU: wrap[0], wrapV: wrap[1] };
  }

  sample(image: Fields<ImageRow>, u: Float, v: Float, footprint: Float = 0): Rgba {
    const level = this.levelFor(image, footprint);
    const x = mul(u, level.width);
    const y = mul(v, level.height);
    const round = (coordinate: Float): Float =>
      select(and(image.filter("truncate"), lt(coordinate, 0)), neg(floor(neg(coordinate))), floor(coordinate));
    return choose(BLACK, [
      [image.filter("linear"), () => this.bilinear(image, level, sub(x, 0.5), sub(y, 0.5))],
      [not(image.filter("linear")), () => this.texel(image, level, round(x), round(y))],
    ]);
  }

  /** The smallest level whose texels are no wider than the footprint. */
  private levelFor(image: Fields<ImageRow>, footprint: Float): Level {
    if (footprint === 0 || image.maxLevel === 0) {
      return { start: uint.mul(uint.fromFloat(image.start), BLOCK_WORDS), width: image.width, height: image.height };
    }
    const texelsCovered = clamp(mul(footprint, footprint, image.width, image.height), 1, 1e30);
    const halvings = uint.shiftRight(uint.sub(uint.bitsOf(texelsCovered), uint.bitsOf(1)), 24);
    const record = uint.add(uint.signedMin(halvings, uint.fromFloat(image.maxLevel)), uint.fromFloat(image.firstLevel));
    const [start, width, height] = [0, 1, 2].map((part) =>
      loadUintField(this.buffer, uint.mul(record, LEVEL_WORDS), LEVELS_AT + part),
    );
    return { start, width: uint.toFloat(width), height: uint.toFloat(height) };
  }

  private bilinear(image: Fields<ImageRow>, level: Level, x: Float, y: Float): Rgba {
    const left = floor(x);
    const top = floor(y);
    const lerp = (from: Rgba, to: Rgba, fraction: Float): Rgba =>
      from.map((part, channel) => mix(part, to[channel], clamp(fraction, 0, 1))) as unknown as Rgba;
    const alongRow = (row: Float): Rgba =>
      lerp(this.texel(image, level, left, row), this.texel(image, level, add(left, 1), row), sub(x, left));
    return lerp(alongRow(top), alongRow(add(top, 1)), sub(y, top));
  }

  private texel(image: Fields<ImageRow>, { start, width, height }: Level, column: Float, row: Float): Rgba {
    const rowStart = uint.mul(wrapped(row, height, image.wrapV), uint.fromFloat(width));
    const index = uint.add(rowStart, wrapped(column, width, image.wrapU));
    return choose(BLACK, [
      [not(image.is16Bit), () => this.texel8(image, uint.add(start, index))],
      [image.is16Bit, () => this.texel16(image, uint.add(start, index, index))],
    ]);
  }

  private texel16(image: Fields<ImageRow>, at: Uint): Rgba {
    const samples = [0, 1]
      .map((part) => loadUint(this.buffer, at, part))
      .flatMap((word) => [uint.and(word, 0xffff), uint.shiftRight(word, 16)]);
    const linear = (channel: number): Float => mul(uint.toFloat(samples[channel]), 1 / 0xffff);
    const [red, green, blue] = choose(vec3(linear), [
      [image.encoding("srgb"), () => vec3((channel) => loadFloat(this.buffer, samples[channel], this.srgb16At))],
    ]);
    return [red, green, blue, linear(3)];
  }

  private texel8(image: Fields<ImageRow>, at: Uint): Rgba {
    const word = loadUint(this.buffer, at);
    const isSrgb = image.encoding("srgb");
    const isRgbe = image.encoding("rgbe");
    const last = uint.shiftRight(word, 24);
    const scale = rgbeScale(last);
    const byte = (channel: number): Uint => uint.and(uint.shiftRight(word, channel * 8), 0xff);
    const linear = vec3((channel) => mul(uint.toFloat(byte(channel)), select(isRgbe, scale, 1 / 255)));
    const [red, green, blue] = choose(linear, [
      [isSrgb, () => vec3((channel) => loadFloat(this.buffer, byte(channel)))],
    ]);
    return [red, green, blue, select(isRgbe, 1, mul(uint.toFloat(last), 1 / 255))];
  }
}

/** A store of just the images that some graphs read, for a kernel that runs only those. */
export function imageStoreFor(
  data: SceneData,
  graphs: (object | undefined)[],
  images: ReadonlyMap<string, DecodedImage>,
): ImageStore {
  const files = [...new Set(graphs)].flatMap((graph) => [...imagesIn(graph ?? {}, [])].map(({ file }) => file));
  return new ImageStore(data, new Map(files.map((file) => [file, images.get(file)!])), new Set());
}
