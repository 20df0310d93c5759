// Files that are arrays of 32-bit little-endian words, one after another.

type Words = Uint32Array | Float32Array;
type Take = <T>(Type: new (buffer: ArrayBuffer, offset: number, length: number) => T, length: number) => T;

export function joinWords(arrays: Words[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(arrays.reduce((sum, array) => sum + array.byteLength, 0));
  let at = 0;
  for (const { buffer, byteOffset, byteLength } of arrays) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
  return bytes;
}

export const MAX_NAME_BYTES = 512;

/** A length in bytes, and then UTF-8 padded to whole words. */
export function wordsOfText(text: string): Words[] {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint32Array(Math.ceil(bytes.length / 4));
  new Uint8Array(padded.buffer).set(bytes);
  return [Uint32Array.of(bytes.length), padded];
}

/** The reverse of `wordsOfText`. `what` names the text in an error. */
export function textOf(take: Take, what: string): string {
  const [length] = take(Uint32Array, 1);
  if (length > MAX_NAME_BYTES) throw new Error(`${what} is past the limit of ${MAX_NAME_BYTES} bytes`);
  return new TextDecoder().decode(new Uint8Array(take(Uint32Array, Math.ceil(length / 4)).slice().buffer, 0, length));
}

/** Each call of the result returns a view of the next array. */
export function wordReader(file: Uint8Array, kind: string): Take {
  const { buffer, byteOffset, byteLength } = file.byteOffset % 4 === 0 ? file : new Uint8Array(file);
  let at = 0;
  return (Type, length) => {
    if (at + length * 4 > byteLength) throw new Error(`the ${kind} file is cut short`);
    at += length * 4;
    return new Type(buffer as ArrayBuffer, byteOffset + at - length * 4, length);
  };
}
