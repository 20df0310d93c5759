export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message || error.name : String(error);

/** Engines have no error type for this, and each has its own words. */
export const isOutOfMemory = (error: unknown): boolean =>
  /out of memory|allocation failed|(not|cannot|failed to|unable to) (allocate|grow)|too much memory/i.test(
    messageOf(error),
  );
