// Every image of a scene in one buffer, after two tables that turn a byte into a float: plainly, and from sRGB.
import type { DecodedImage } from "../../../src/scene/images/index.ts";
import { decodeSrgb } from "../../../src/scene/maths.ts";
import {
  add,
  choose,
  clamp,
  div,
  floor,
  loadFloat,
  loadUint,
  lt,
  mix,
  mul,
  neg,
  not,
  select,
  sub,
  uint,
  vec3,
  ZERO,
} from "../../lanes/index.ts";
import { and, type Buffer, type Float, type Vec3 } from "../../lanes/index.ts";
import { floatsIn, type SceneData } from "../scene-data.ts";
import type { Fields } from "../table.ts";

export type ImageRow = {
  /** In blocks, which keeps it exact as a float. */
  start: number;
  width: number;
  height: number;
  filter: "linear" | "nearest" | "truncate";
  isSrgb: boolean;
};

const BYTE_VALUES = 256;
const BLOCK_WORDS = 64;

export class Texels {
  private readonly buffer: Buffer;
  private readonly places = new Map<string, Pick<ImageRow, "start" | "width" | "height">>();

  constructor(data: SceneData, images: ReadonlyMap<string, DecodedImage>) {
    let blocks = (2 * BYTE_VALUES) / BLOCK_WORDS;
    for (const [file, { width, height }] of images) {
      this.places.set(file, { start: blocks, width, height });
      blocks += Math.ceil((width * height) / BLOCK_WORDS);
    }
    this.buffer = data.buffer("texels", blocks * BLOCK_WORDS, false, (words) => {
      const levels = Array.from({ length: BYTE_VALUES }, (_, byte) => byte / 255);
      floatsIn(words).set([...levels, ...levels.map(decodeSrgb)]);
      const bytes = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
      for (const [file, { rgba }] of images) bytes.set(rgba, this.places.get(file)!.start * BLOCK_WORDS * 4);
    });
  }

  row(file: string, filter: ImageRow["filter"], isSrgb: boolean): ImageRow {
    return { ...this.places.get(file)!, filter, isSrgb };
  }

  /** The image repeats beyond 0 to 1. */
  sample(image: Fields<ImageRow>, u: Float, v: Float): Vec3 {
    const [x, y] = [mul(u, image.width), mul(v, image.height)];
    const round = (place: Float): Float =>
      select(and(image.filter("truncate"), lt(place, 0)), neg(floor(neg(place))), floor(place));
    return choose(ZERO, [
      [image.filter("linear"), () => this.blend(image, sub(x, 0.5), sub(y, 0.5))],
      [not(image.filter("linear")), () => this.texel(image, round(x), round(y))],
    ]);
  }

  private blend(image: Fields<ImageRow>, x: Float, y: Float): Vec3 {
    const [left, top] = [floor(x), floor(y)];
    const alongRow = (row: Float): Vec3 =>
      mix(this.texel(image, left, row), this.texel(image, add(left, 1), row), sub(x, left));
    return mix(alongRow(top), alongRow(add(top, 1)), sub(y, top));
  }

  private texel(image: Fields<ImageRow>, column: Float, row: Float): Vec3 {
    // The clamp keeps huge and NaN coordinates inside the buffer.
    const wrap = (place: Float, size: Float): uint.Uint =>
      uint.fromFloat(clamp(sub(place, mul(floor(mul(add(place, 0.5), div(1, size))), size)), 0, sub(size, 1)));
    const start = uint.mul(uint.fromFloat(image.start), BLOCK_WORDS);
    const rowStart = uint.add(uint.mul(wrap(row, image.height), uint.fromFloat(image.width)), start);
    const word = loadUint(this.buffer, uint.add(rowStart, wrap(column, image.width)));
    return vec3((channel) => {
      const byte = uint.and(uint.shiftRight(word, channel * 8), 0xff);
      if (image.isSrgb === false) return mul(uint.toFloat(byte), 1 / 255);
      return loadFloat(this.buffer, uint.add(byte, uint.select(image.isSrgb, BYTE_VALUES, 0)));
    });
  }
}
