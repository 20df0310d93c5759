import type { Buffer, LocalArray } from "../program.ts";

/** Rays in a register. */
export const LANES = 4;
export const VECTOR_BYTES = 16;

const CACHE_LINE_BYTES = 64;

/** Gives everything a fixed address, so that instructions can carry it. */
export class Layout {
  bytes = 0;
  private readonly addresses = new Map<Buffer | LocalArray, number>();

  /** Space that no other statement uses. There is no recursion, so no stack is needed. */
  reserve(bytes: number, alignment = VECTOR_BYTES): number {
    const address = Math.ceil(this.bytes / alignment) * alignment;
    this.bytes = address + bytes;
    return address;
  }

  addressOf(memory: Buffer | LocalArray): number {
    const copies = memory.space === "local" && memory.spread === "lanes" ? LANES : 1;
    // The spare vector lets a group of four be fetched at the very end.
    const address =
      this.addresses.get(memory) ?? this.reserve(memory.words * 4 * copies + VECTOR_BYTES, CACHE_LINE_BYTES);
    this.addresses.set(memory, address);
    return address;
  }
}
