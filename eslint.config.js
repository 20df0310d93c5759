import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

const ENGINE_DEPENDENT_MATHS =
  "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log2 log10 log1p pow cbrt hypot random";
const SAME_EVERYWHERE = "Engines round this differently, and pixels must not. Use src/scene/maths.ts.";

const WORKER_INSIDES = { regex: "/worker/(lanes|kernel|accel)/", message: "Import from worker/index.ts." };
const layer = (files, above, ...more) => ({
  files,
  rules: {
    "no-restricted-imports": [
      "error",
      { patterns: [{ regex: `^\\.\\./(.*/)?(${above.join("|")})/`, message: "Imports run one way." }, ...more] },
    ],
  },
});
const FRONT_ENDS = ["ui", "cli", "signaling"];
const SERVICES = ["farm", "output", "store", "formats", "author", "script"];

export default defineConfig(
  { ignores: ["dist", "test-output"] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ["{src,worker,signaling}/**/*.{ts,svelte}"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, extraFileExtensions: [".svelte"] } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      // The browser's own dialogs stop the page, and with it the farm.
      "no-alert": "error",
    },
  },
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    extends: [svelte.configs.base],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },
  {
    // Not src/author, which runs once, and always on the same WebAssembly.
    files: ["src/{scene,formats}/**", "worker/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...ENGINE_DEPENDENT_MATHS.split(" ").map((property) => ({
          object: "Math",
          property,
          message: SAME_EVERYWHERE,
        })),
      ],
      "no-restricted-syntax": ["error", { selector: "[operator=/^\\*\\*=?$/]", message: SAME_EVERYWHERE }],
    },
  },
  layer(["src/scene/**"], [...FRONT_ENDS, ...SERVICES, "worker"]),
  layer(["worker/**"], [...FRONT_ENDS, ...SERVICES]),
  layer([`src/{${SERVICES.join(",")}}/**`], FRONT_ENDS, WORKER_INSIDES),
  layer(["src/ui/**"], ["cli", "signaling"], WORKER_INSIDES),
  layer(["src/cli/**", "signaling/**"], ["ui"], WORKER_INSIDES),
);
