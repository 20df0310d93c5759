import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { deserialize } from "node:v8";

const OPENER = fileURLToPath(new URL("open-script.ts", import.meta.url));

export function sceneOfScript(input, settings) {
  const words = ["--import", "tsx", OPENER, JSON.stringify({ settings })];
  return deserialize(execFileSync(process.execPath, words, { input, maxBuffer: Infinity }));
}
