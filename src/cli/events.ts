// All that a command tells its user: text for a person or, with --json, a line of JSON for a program.
import { OpenSceneError } from "../formats/report.ts";
import { explain } from "./messages.ts";

/** docs/command.md lists the events. Adding a type or a field does not change this. */
const EVENTS_VERSION = 1;

export interface CommandEvent {
  type: string;
  [field: string]: unknown;
}

let isJson = false;
let scene: string | undefined;

export function useJson(): void {
  isJson = true;
}

/** Names the one of many scenes that the next events are about. */
export function speakOf(name: string | undefined): void {
  scene = name;
}

/** Takes away a progress bar. */
export function clearLine(): void {
  if (!isJson && process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}

/** `text` is what a person reads in the event's place, by default as a line on standard error. */
export function tell(event: CommandEvent, text?: string, show: (text: string) => void = console.error): void {
  if (isJson) return console.log(JSON.stringify({ version: EVENTS_VERSION, ...event, scene: event.scene ?? scene }));
  if (text === undefined) return;
  clearLine();
  show(text);
}

/** How often progress is worth telling. In a log file each report is a line of its own. */
export const progressPeriodMs = (): number => (isJson ? 500 : process.stderr.isTTY ? 100 : 5000);

export const note = (message: string): void => tell({ type: "note", message }, `note: ${message}`);

export const warn = (message: string): void => tell({ type: "warning", message }, `warning: ${message}`);

/** The cause reaches standard error even with --json, since that is where a batch system's user looks. */
export function tellError(error: unknown): void {
  const message = explain(error);
  const faults = error instanceof OpenSceneError ? error.faults : undefined;
  tell({ type: "error", message: message.replace(/^tabfarm: /, ""), faults });
  clearLine();
  console.error(message);
}
