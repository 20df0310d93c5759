import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { chromium } from "playwright-core";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const INSTALLED_CHROME = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** Keeps Chromium from calling home. */
export const QUIET_FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];

export const findProgram = (...names: string[]): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

/** `$CHROMIUM`, else an installed Chromium or Chrome, else Playwright's own, which is downloaded on first use. */
export function findChromium(): string {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const found = findProgram(...COMMANDS) ?? [...INSTALLED_CHROME, chromium.executablePath()].find(existsSync);
  if (found) return found;
  const cli = join(dirname(createRequire(import.meta.url).resolve("playwright-core")), "cli.js");
  try {
    execFileSync(process.execPath, [cli, "install", "chromium", "--no-shell"], { stdio: "inherit" });
  } catch (cause) {
    throw new Error("No Chromium was found or could be downloaded. Install it, or set CHROMIUM to its path.", {
      cause,
    });
  }
  return chromium.executablePath();
}
