// A large model takes seconds to open, which would freeze the page and make its volunteers hang up.
import { expose, transfer } from "comlink";
import { messageOf } from "../../farm/errors.ts";
import { openScene, OpenSceneError } from "../../formats/index.ts";
import type { InputFile, OpenedScene, OpenOptions } from "../../formats/index.ts";
import { inputOf } from "./input-file.ts";
import type { PickedFile } from "./picked-files.ts";

export interface Refusal {
  message: string;
  canOpenAnyway: boolean;
  isOutOfTime?: boolean;
}

/** Told to the page while a script runs. With no `seconds`, a deadline is lifted. */
export type ScriptNews = { type: "print"; line: string } | { type: "deadline"; seconds?: number; message: string };

const tell = (news: ScriptNews): void => postMessage(news);

/** A thread cannot stop itself, so the page keeps the time. */
function watchdog<Result>(step: () => Result, seconds: number, { message }: Error): Result {
  tell({ type: "deadline", seconds, message });
  try {
    return step();
  } finally {
    tell({ type: "deadline", message });
  }
}

/** The file as each dialect that it fits reads it, or why it cannot be read. Most files have one reading. */
export type Opening = OpenedScene[] | Refusal;

async function readingsOf(files: InputFile[], options: OpenOptions): Promise<OpenedScene[]> {
  if (files.length === 0) throw new Error("There is no scene in this folder.");
  const first = await openScene(files, options);
  return first.otherDialect ? [first, await openScene(files, { ...options, dialect: first.otherDialect })] : [first];
}

async function open(files: PickedFile[], options: OpenOptions): Promise<Opening> {
  try {
    const readings = await readingsOf(files.map(inputOf), {
      ...options,
      watchdog,
      onPrint: (line) => tell({ type: "print", line }),
    });
    const contents = readings.flatMap(({ scene }) => [...scene.files.values()]);
    return transfer(readings, [...new Set(contents.map(({ buffer }) => buffer as ArrayBuffer))]);
  } catch (error) {
    const { lenientCouldHelp = false, isOutOfTime } = error instanceof OpenSceneError ? error : {};
    return { message: messageOf(error), canOpenAnyway: lenientCouldHelp, isOutOfTime };
  }
}

export type Open = typeof open;

expose(open);
