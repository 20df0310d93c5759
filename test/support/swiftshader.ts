import { existsSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findChromium } from "./browser.ts";

const DRIVER = "vk_swiftshader_icd.json";

/** What makes Dawn use Chromium's software driver, on Linux. Elsewhere, or with `REAL_GPU=1`, it uses the machine's GPU. */
export function swiftShaderEnvironment(): Record<string, string> {
  if (process.platform !== "linux" || process.env.REAL_GPU) return {};
  const folders = [dirname(realpathSync(findChromium())), "/usr/lib/chromium"];
  const driver = folders.map((folder) => join(folder, DRIVER)).find(existsSync);
  if (!driver) throw new Error(`The GPU tests need Chromium's ${DRIVER}, and it is not in ${folders.join(" or ")}.`);
  return { VK_ICD_FILENAMES: driver, XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? tmpdir() };
}
