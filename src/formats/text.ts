import { FILE_LIMITS, overLimit } from "./limits.ts";
import { refusal } from "./report.ts";
import type { InputFile } from "./types.ts";

export function textOf({ name: file, bytes }: InputFile): string {
  if (bytes.length > FILE_LIMITS.textBytes) throw refusal({ file }, overLimit(FILE_LIMITS.textBytes));
  if (bytes.includes(0)) throw refusal({ file }, "is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  return new TextDecoder().decode(bytes);
}

/** One at a time, so that a reader that gives up early has not paid for the rest. */
export function* numberedLines(text: string): Generator<{ line: number; content: string; offset: number }> {
  let line = 1;
  for (const match of text.matchAll(/([^\r\n]*)(?:\r?\n|\r|$)/g)) {
    yield { line: line++, content: match[1], offset: match.index };
  }
}
