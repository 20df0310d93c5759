import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Changes whenever code that makes pixels does, so that tiles of two kernels never meet in one job. */
export function kernelVersion(): string {
  const sources = ["worker", "src/scene"]
    .map((folder) => join(import.meta.dirname, "..", folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".ts"))
    .map((path) => readFileSync(path, "utf8"));
  return createHash("sha256").update(sources.sort().join("\0")).digest("hex").slice(0, 16);
}
