import { FILE_LIMITS, overLimit } from "./limits.ts";
import { refusal } from "./report.ts";
import type { InputFile } from "./types.ts";

/** Unlike `Number`, it takes no blank, hexadecimal or "Infinity". */
export const isDecimal = (word: string): boolean => /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(word);

export function checkText({ name: file, bytes }: InputFile, limitBytes: number): void {
  if (bytes.length > limitBytes) throw refusal({ file }, overLimit(limitBytes));
  if (bytes.includes(0)) throw refusal({ file }, "is not UTF-8 text; if it is UTF-16, save it as UTF-8");
}

export function textOf(source: InputFile, limitBytes: number = FILE_LIMITS.textBytes): string {
  checkText(source, limitBytes);
  return new TextDecoder().decode(source.bytes);
}

/** One at a time, so that a reader that gives up early has not paid for the rest. */
export function* numberedLines(text: string): Generator<{ line: number; content: string; offset: number }> {
  let line = 1;
  for (const match of text.matchAll(/([^\r\n]*)(?:\r?\n|\r|$)/g)) {
    yield { line: line++, content: match[1], offset: match.index };
  }
}
