/**
 * Tiles of two versions never meet in one job, and peers of two versions do not work together. Raise it whenever a pixel
 * changes; test/unit/kernel/golden.test.ts fails until you do. It goes into file names, so it holds no dot or hyphen.
 */
export const TRACER_VERSION = "5";
