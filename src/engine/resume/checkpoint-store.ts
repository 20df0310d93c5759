export type Content = Uint8Array | AsyncIterable<Uint8Array>;

/** A piece of finished work: rows of a frame, a segment of an output, or the checksum of an image file. */
export interface Checkpoint {
  frame: number;
  /** Stands for all that decides the frame's pixels. */
  key: string;
  kind: string;
  /** The content's length, a hyphen and its CRC-32. */
  checksum: string;
}

export const bytesIn = ({ checksum }: Checkpoint): number => parseInt(checksum);

/** Where a streamed job keeps its checkpoints and writes its outputs. */
export interface CheckpointStore {
  /** The checkpoints that earlier runs left. */
  found(frame: number): Checkpoint[];
  /** These two give undefined if it is gone or damaged. */
  read(checkpoint: Checkpoint): Promise<Uint8Array | undefined>;
  open(checkpoint: Checkpoint): Promise<Blob | undefined>;
  /** Whether the output at `path` has the checkpoint's checksum. */
  isIntact(checkpoint: Checkpoint, path: string): Promise<boolean>;
  write(checkpoint: Checkpoint, content: () => Content): Promise<void>;
  writeOutput(frame: number, path: string, content: () => Content): Promise<void>;
  delete(checkpoints: Checkpoint[]): Promise<void>;
  freeBytes(): Promise<number>;
  checksumOf(content: Content): Promise<string>;
  /** Raw deflate, where level 0 only copies. */
  deflate(bytes: Uint8Array, level: 0 | 1): Promise<Uint8Array>;
  inflate(deflated: Uint8Array): Promise<Uint8Array>;
}
