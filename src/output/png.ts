import type { DecodedImage } from "../scene/images/index.ts";

// PNG libraries deflate in JavaScript, which takes longer than tracing a simple frame. This uses the platform's own.

type Bytes = Uint8Array<ArrayBuffer>;
export type Deflate = (bytes: Bytes) => Promise<Uint8Array>;

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
const EIGHT_BIT_RGB = [8, 2, 0, 0, 0];
const UP_FILTER = 2;
/** A chunk's length, type and checksum. */
const CHUNK_OVERHEAD_BYTES = 12;

const CRC_TABLE = new Int32Array(256).map((_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}

function assemble(chunks: [type: string, data: Uint8Array][]): Bytes {
  const file = new Uint8Array(
    chunks.reduce((sum, [, data]) => sum + data.length + CHUNK_OVERHEAD_BYTES, SIGNATURE.length),
  );
  const view = new DataView(file.buffer);
  file.set(SIGNATURE);
  let at = SIGNATURE.length;
  for (const [type, data] of chunks) {
    const end = at + 8 + data.length;
    view.setUint32(at, data.length);
    file.set(new TextEncoder().encode(type), at + 4);
    file.set(data, at + 8);
    view.setInt32(end, crc32(file.subarray(at + 4, end)));
    at = end + 4;
  }
  return file;
}

function writeDifference(out: Bytes, start: number, row: Uint8Array, above: Uint8Array): void {
  for (let from = 0, to = start; from < row.length; from += 4, to += 3) {
    out[to] = row[from] - above[from];
    out[to + 1] = row[from + 1] - above[from + 1];
    out[to + 2] = row[from + 2] - above[from + 2];
  }
}

/** Drops alpha, and gives each row as its difference from the row above. */
function filteredRows({ width, height, rgba }: DecodedImage): Bytes {
  const stride = 1 + width * 3;
  const out = new Uint8Array(stride * height);
  let above: Uint8Array = new Uint8Array(width * 4);
  for (let y = 0; y < height; y++) {
    const row = rgba.subarray(y * width * 4, (y + 1) * width * 4);
    out[y * stride] = UP_FILTER;
    writeDifference(out, y * stride + 1, row, above);
    above = row;
  }
  return out;
}

async function deflateWithStream(bytes: Bytes): Promise<Uint8Array> {
  const compressed = new Blob([bytes]).stream().pipeThrough(new CompressionStream("deflate"));
  return new Uint8Array(await new Response(compressed).arrayBuffer());
}

export async function encodePng(image: DecodedImage, deflate: Deflate = deflateWithStream): Promise<Bytes> {
  const bigEndian = (value: number): number[] => [value >> 24, value >> 16, value >> 8, value];
  return assemble([
    ["IHDR", Uint8Array.of(...bigEndian(image.width), ...bigEndian(image.height), ...EIGHT_BIT_RGB)],
    ["IDAT", await deflate(filteredRows(image))],
    ["IEND", new Uint8Array()],
  ]);
}
