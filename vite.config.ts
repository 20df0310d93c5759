import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { authorLibrary } from "./scripts/author-library.ts";
import { blenderAddon } from "./scripts/blender-addon.ts";
import { kernelVersion } from "./scripts/kernel-version.ts";

export default defineConfig({
  base: "./",
  plugins: [
    svelte(),
    blenderAddon(),
    VitePWA({
      strategies: "injectManifest",
      srcDir: "src/ui/offline",
      filename: "sw.ts",
      // The coordinator's page alone registers it, so volunteers never fetch the encoder.
      injectRegister: false,
      manifest: false,
      // A volunteer's page comes from the server each time, so that reloading it brings the farm's release.
      injectManifest: {
        globPatterns: ["index.html", "assets/**"],
        maximumFileSizeToCacheInBytes: 2 ** 26,
        rollupFormat: "iife",
      },
    }),
  ],
  define: { KERNEL_VERSION: JSON.stringify(kernelVersion()) },
  worker: { format: "es", plugins: () => [authorLibrary()] },
  build: {
    license: { fileName: "licences.md" },
    outDir: "dist/app",
    target: "es2023",
    rolldownOptions: {
      input: ["index.html", "join.html"],
      onwarn(warning, warn) {
        // These libraries name Node's modules in code that a browser never runs.
        if (!/externalized for browser .*(@gltf-transform|draco3dgltf|harfbuzzjs)/.test(warning.message)) warn(warning);
      },
    },
  },
});
