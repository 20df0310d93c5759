import { inOrder } from "../output/frames.ts";
import type { Scene } from "../scene/index.ts";
import { assembleScene } from "./assets.ts";
import { hasBit, noBits, setBit, type Bits } from "./bits.ts";
import { chunksIn, Strand, type Chunk } from "./chunks.ts";
import { hashOf, patientHasher } from "./hashing.ts";
import type { Briefing } from "./protocol.ts";

const HASHED_AT_ONCE = 16;

/** What a page has of one scene. Only bytes that match their hash get in. */
export class Holding {
  readonly hash: string;
  readonly chunks: Chunk[];
  readonly bits: Bits;
  readonly onGain = new Set<(chunk: number) => void>();
  count = 0;
  readonly #headBytes: number;
  #loose: Uint8Array[] = [];
  #whole?: Strand;

  constructor({ scene, headBytes, table }: Briefing) {
    this.hash = scene;
    this.chunks = chunksIn(table);
    this.bits = noBits(this.chunks.length);
    this.#headBytes = headBytes;
  }

  get isComplete(): boolean {
    return this.count === this.chunks.length;
  }

  has(chunk: number): boolean {
    return hasBit(this.bits, chunk);
  }

  read(chunk: number): Uint8Array {
    const { offset, size } = this.chunks[chunk];
    return this.#whole?.read(offset, size) ?? this.#loose[chunk];
  }

  /** False if these are not the chunk's bytes. */
  add(chunk: number, bytes: Uint8Array): boolean {
    const { hash, size } = this.chunks[chunk];
    if (bytes.length !== size || hashOf(bytes) !== hash) return false;
    this.#keep(chunk, bytes);
    return true;
  }

  /** Takes the chunks that are sound from a copy of the whole scene. */
  async addFrom(copy: Strand): Promise<void> {
    const hashed = patientHasher();
    const checked = inOrder(this.chunks.keys(), HASHED_AT_ONCE, async (chunk) => {
      const { hash, offset, size } = this.chunks[chunk];
      const bytes = copy.read(offset, size);
      if ((await hashed(bytes)) === hash) this.#keep(chunk, bytes);
    });
    while (!(await checked.next()).done);
  }

  /** Needs every chunk. From then on they are read out of the scene's files, so that memory holds them once. */
  async assemble(): Promise<Scene> {
    const { scene, strand } = await assembleScene(new Strand(this.#loose), this.#headBytes);
    [this.#whole, this.#loose] = [strand, []];
    return scene;
  }

  #keep(chunk: number, bytes: Uint8Array): void {
    if (this.has(chunk)) return;
    this.#loose[chunk] = bytes;
    setBit(this.bits, chunk);
    this.count++;
    for (const listener of [...this.onGain]) listener(chunk);
  }
}
