export interface FrameSource {
  width: number;
  height: number;
  fps: number;
  count: number;
  /** How many frames are worth asking for at once. */
  parallelism?: number;
  /** Row by row from the top. Each frame is asked for once, and its bytes are left as they are. */
  rgba(index: number): Promise<Uint8Array>;
}

export interface OutputOptions {
  /** Hears the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

export const range = (start: number, end: number): number[] =>
  Array.from({ length: end - start }, (_, offset) => start + offset);

/** Yields results in order, with at most `parallelism` of them under way, so that memory stays flat. */
export async function* inOrder<Item, Result>(
  items: Iterable<Item>,
  parallelism: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const underWay: Promise<Result>[] = [];
  for (const item of items) {
    const result = work(item);
    // Its failure is thrown when its turn comes.
    result.catch(() => undefined);
    if (underWay.push(result) >= parallelism) yield underWay.shift()!;
  }
  yield* underWay;
}

export function readFrames(source: FrameSource, indices: number[], signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  return inOrder(indices, source.parallelism ?? 2, async (index) => {
    signal?.throwIfAborted();
    return source.rgba(index);
  });
}
