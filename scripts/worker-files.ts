import type { Plugin } from "vite";
import { RARE_FILES } from "./image-libraries.ts";

/** Lists the code of a page's workers, with what they commonly load on demand, so that the page can fetch it ahead. */
export const workerFiles = (): Plugin => ({
  name: "worker-files",
  enforce: "post",
  generateBundle(_, bundle) {
    // The page's own code is in chunks, and Vite adds what it has built for workers as assets.
    const names = Object.keys(bundle).filter(
      (name) => bundle[name].type === "asset" && /\.(js|wasm)$/.test(name) && !RARE_FILES.test(name),
    );
    this.emitFile({ type: "asset", fileName: "worker-files.json", source: JSON.stringify(names) });
  },
});
