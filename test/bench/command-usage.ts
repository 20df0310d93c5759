import { ok } from "node:assert";
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const COMMAND = fileURLToPath(new URL("../../dist/cli/tabfarm.js", import.meta.url));

/** Runs the built command under GNU time. `seconds` is CPU time, its ffmpeg's included; `megabytes` is the larger one's peak. */
export function usageOf(args, cwd?) {
  const timed = ["-f", "%U %S %e %M", process.execPath, COMMAND, ...args];
  const { status, stdout, stderr, error } = spawnSync("time", timed, { cwd, encoding: "utf8" });
  ok(status === 0, `tabfarm ${args.join(" ")}: ${error?.message ?? stderr}`);
  const [user, system, wallSeconds, kilobytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { said: stdout + stderr, seconds: user + system, wallSeconds, megabytes: kilobytes / 1024 };
}
