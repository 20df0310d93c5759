import { join } from "node:path";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { build, defineConfig, normalizePath, type InlineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { authorLibrary } from "./scripts/author-library.ts";
import { blenderAddon } from "./scripts/blender-addon.ts";
import { imageLibraries, workerChunkName } from "./scripts/image-libraries.ts";
import { manual } from "./scripts/manual.ts";
import { withoutAdapter } from "./scripts/without-adapter.ts";
import { buildWorker, reuseWorker } from "./scripts/worker-files.ts";

/** Importing these does nothing by itself. Saying so keeps the kernel out of a page that wants one of its constants. */
const treeshake = {
  moduleSideEffects: (path: string) =>
    ["worker/", "src/scene/"].some((folder) => path.startsWith(normalizePath(join(import.meta.dirname, folder))))
      ? false
      : undefined,
};

const common = {
  base: "./",
  worker: {
    format: "es",
    plugins: () => [authorLibrary(), imageLibraries()],
    rolldownOptions: { treeshake, output: { chunkFileNames: workerChunkName } },
  },
} satisfies InlineConfig;
const output = { outDir: "dist/app", target: "es2023" };

/** Built apart, since chunks shared with the coordinator would bring all that it uses of each library. */
const volunteerPage: InlineConfig = {
  ...common,
  configFile: false,
  publicDir: false,
  plugins: [svelte(), imageLibraries(), withoutAdapter(), buildWorker()],
  build: {
    ...output,
    // Preloading needs a document, which the worker lacks.
    modulePreload: {
      polyfill: false,
      resolveDependencies: (_, files, { hostType }) => (hostType === "html" ? files : []),
    },
    rolldownOptions: { input: "join.html", treeshake, output: { chunkFileNames: workerChunkName } },
  },
};

export default defineConfig({
  ...common,
  plugins: [
    svelte(),
    imageLibraries(),
    reuseWorker(),
    blenderAddon(),
    manual(),
    VitePWA({
      strategies: "injectManifest",
      srcDir: "src/ui/offline",
      filename: "sw.ts",
      // The coordinator's page alone registers it, so volunteers never fetch the encoder.
      injectRegister: false,
      manifest: false,
      // A volunteer's page comes from the server each time, so that reloading it brings the farm's release.
      injectManifest: {
        globPatterns: ["index.html", "assets/**", "manual/**"],
        maximumFileSizeToCacheInBytes: 2 ** 26,
        rollupFormat: "iife",
      },
    }),
  ],
  builder: {
    async buildApp(builder) {
      const { root, logLevel } = builder.config;
      await build({ ...volunteerPage, root, logLevel });
      await builder.build(builder.environments.client);
    },
  },
  build: {
    ...output,
    emptyOutDir: false,
    license: { fileName: "licences.md" },
    rolldownOptions: {
      treeshake,
      onwarn(warning, warn) {
        // These libraries name Node's modules in code that a browser never runs.
        if (!/externalized for browser .*(@gltf-transform|draco3dgltf|harfbuzzjs)/.test(warning.message)) warn(warning);
      },
    },
  },
});
