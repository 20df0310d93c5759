const MEBIBYTE = 1024 * 1024;

/** Input past any of these is refused before it is parsed. The scene's own limits are in src/scene/limits.ts. */
export const FILE_LIMITS = {
  textBytes: 128 * MEBIBYTE,
  /** One file, or all that is unpacked from one zip. */
  fileBytes: 1024 * MEBIBYTE,
  zipEntries: 20_000,
  lineCharacters: 10_000,
} as const;

export const overLimit = (limitBytes: number): string => `is over the limit of ${limitBytes / MEBIBYTE} MiB`;
