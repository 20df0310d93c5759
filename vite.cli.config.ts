import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { defineConfig } from "vite";
import { authorLibrary } from "./scripts/author-library.ts";
import { kernelVersion } from "./scripts/kernel-version.ts";

const ENTRIES = ["tabfarm", "trace-thread", "ffmpeg-thread", "gpu-process"];

// The command is bundled because Node starts far sooner on a few files than on hundreds.
export default defineConfig({
  publicDir: false,
  ssr: {
    noExternal: true,
    external: [
      "classic-level",
      "draco3dgltf",
      "express",
      "harfbuzzjs",
      "node-datachannel",
      "peer",
      "selfsigned",
      "webgpu",
      "ws",
    ],
  },
  define: { KERNEL_VERSION: JSON.stringify(kernelVersion()) },
  build: {
    ssr: true,
    target: "node20",
    outDir: "dist/cli",
    rolldownOptions: {
      input: Object.fromEntries(ENTRIES.map((name) => [name, `src/cli/${name}.ts`])),
      // All in one folder, so that any chunk finds the threads' entries and ../app.
      output: { entryFileNames: "[name].js", chunkFileNames: "[name]-[hash].js" },
    },
  },
  plugins: [authorLibrary(), { name: "executable", writeBundle: ({ dir }) => chmod(join(dir!, "tabfarm.js"), 0o755) }],
});
