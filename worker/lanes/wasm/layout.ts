import type { Buffer, LocalArray } from "../program.ts";

/** Rays in a register. */
export const LANES = 4;
export const VECTOR_BYTES = 16;

const CACHE_LINE_BYTES = 64;

/** Gives everything a fixed address, so that instructions can carry it. */
export class Layout {
  bytes = 0;
  private readonly addresses = new Map<Buffer | LocalArray, number>();

  /** `groups`: how many registers' worth of rays go through the code side by side. */
  constructor(readonly groups: number) {}

  /** Space that no other statement uses. There is no recursion, so no stack is needed. */
  reserve(bytes: number, alignment = VECTOR_BYTES): number {
    const address = Math.ceil(this.bytes / alignment) * alignment;
    this.bytes = address + bytes;
    return address;
  }

  addressOf(memory: Buffer | LocalArray): number {
    if (!this.addresses.has(memory)) {
      const copies = memory.space === "local" && memory.spread === "lanes" ? LANES * this.groups : 1;
      // The spare vector lets four words be fetched at the very end.
      this.addresses.set(memory, this.reserve(memory.words * 4 * copies + VECTOR_BYTES, CACHE_LINE_BYTES));
    }
    return this.addresses.get(memory)!;
  }
}
