// The tracer's worker is built together with the volunteer's page, where Vite would build it apart. Both hold the shader
// nodes and the scene's schema, which are then fetched once. The coordinator's page uses that same worker.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Plugin } from "vite";
import { RARE_FILES } from "./image-libraries.ts";

const WORKER_URL = /new URL\("([^"]+\/worker\/browser\.ts)", import\.meta\.url\)/;
/** Its first name is the worker's own. */
const LIST = "worker-files.json";

/** Also lists the worker's code, with what it commonly loads on demand, so that a page can fetch it ahead. */
export function buildWorker(): Plugin {
  let reference: string;
  return {
    name: "build-worker",
    enforce: "pre",
    transform: {
      filter: { code: WORKER_URL },
      handler(code, id) {
        return code.replace(WORKER_URL, (_, path: string) => {
          reference = this.emitFile({ type: "chunk", id: resolve(id, "..", path), name: "tracer" });
          return `import.meta.ROLLUP_FILE_URL_${reference}`;
        });
      },
    },
    generateBundle(_, bundle) {
      const names = new Set([this.getFileName(reference)]);
      for (const name of names) {
        const file = bundle[name];
        if (file.type !== "chunk") continue;
        const needed = [...file.imports, ...file.dynamicImports, ...file.viteMetadata!.importedAssets];
        for (const other of needed) if (!RARE_FILES.test(other)) names.add(other);
      }
      this.emitFile({ type: "asset", fileName: LIST, source: JSON.stringify([...names]) });
    },
  };
}

/** For a build that follows the one with `buildWorker`, into the same folder. */
export const reuseWorker = (): Plugin => ({
  name: "reuse-worker",
  enforce: "pre",
  apply: "build",
  transform: {
    filter: { code: WORKER_URL },
    handler(code) {
      const { root, build } = this.environment.config;
      const [worker] = JSON.parse(readFileSync(resolve(root, build.outDir, LIST), "utf8")) as string[];
      return code.replace(WORKER_URL, `import.meta.resolve("./${basename(worker)}")`);
    },
  },
});
