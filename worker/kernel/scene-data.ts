import type { SceneDocument, Settings } from "../../src/scene/index.ts";
import { poseAt, restingPose, type Pose } from "../../src/scene/pose.ts";
import type { Buffer } from "../lanes/index.ts";
import { Moment } from "./moment.ts";
import { entryOf, Table, type Fields, type Row } from "./table.ts";

export type WordsOf = (buffer: Buffer) => Uint32Array;

export const floatsIn = (words: Uint32Array): Float32Array =>
  new Float32Array(words.buffer, words.byteOffset, words.length);

interface Writer {
  moves: boolean;
  write: (moment: Moment, wordsOf: WordsOf) => void;
}

/** Collects, while a kernel is recorded, what must be in its buffers, and fills them for any frame. */
export class SceneData {
  readonly settings: Settings;
  readonly resting: Moment;
  private readonly tables: Buffer = { space: "read", name: "tables", words: 0 };
  readonly buffers = [this.tables];
  private writers: Writer[] = [];

  constructor(private readonly document: SceneDocument) {
    this.settings = document.settings;
    this.resting = new Moment(restingPose(document));
  }

  /**
   * `rowsOf` also runs on the resting pose, and must let its NaNs through: it may compute with an animated number
   * but never branch on one.
   */
  table<R extends Row>(rowsOf: (moment: Moment) => R[]): Table<R> {
    const table = new Table(this.tables, rowsOf(this.resting));
    const write: Writer["write"] = (moment, wordsOf) =>
      table.write(table.moves ? rowsOf(moment) : table.resting, floatsIn(wordsOf(this.tables)));
    this.writers.push({ moves: table.moves, write });
    return table;
  }

  row<R extends Row>(rowOf: (pose: Pose) => R): Fields<R> {
    return this.table(({ pose }) => [rowOf(pose)]).at(entryOf(0));
  }

  buffer(name: string, words: number, moves: boolean, fill: (words: Uint32Array, moment: Moment) => void): Buffer {
    const buffer: Buffer = { space: "read", name, words };
    this.buffers.push(buffer);
    this.writers.push({ moves, write: (moment, wordsOf) => fill(wordsOf(buffer), moment) });
    return buffer;
  }

  /** Always pass the same memory: what never moves is written only the first time. */
  write(frame: number, wordsOf: WordsOf): void {
    if (this.writers.length === 0) return;
    const moment = new Moment(poseAt(this.document, frame), this.resting);
    for (const { write } of this.writers) write(moment, wordsOf);
    this.writers = this.writers.filter(({ moves }) => moves);
  }
}
