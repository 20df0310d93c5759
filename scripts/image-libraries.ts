import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Plugin } from "vite";

type Edit = [found: string | RegExp, replacement: string];

/**
 * Emscripten's bindings make their functions from text, which the pages' content security policy forbids, and the
 * published builds of the Basis transcoder have them. These closures do the same work. The third edit drops the code that
 * finds the WebAssembly on disk, since it is always handed in.
 */
const TRANSCODER_EDITS: Edit[] = [
  [
    "newFunc(Function,args)(...closureArgs)",
    `function (...given) {
      const destructors = [];
      const wired = given.map((value, at) => argTypes[at + 2].toWireType(destructors, value));
      if (isClassMethodFunc) wired.unshift(argTypes[1].toWireType(destructors, this));
      const result = cppInvokerFunc(cppTargetFunc, ...wired);
      runDestructors(destructors);
      return returns ? argTypes[0].fromWireType(result) : undefined;
    }`,
  ],
  [
    "newFunc(Function,params)(...args)",
    `(target, method, destructors, pointer) => {
      const values = types.map((type) => {
        const value = type.readValueFromPointer(pointer);
        pointer += type.argPackAdvance;
        return value;
      });
      const result = kind === 1 ? new method(...values) : method.apply(target, values);
      return retType.isVoid ? undefined : emval_returnValue(retType, destructors, result);
    }`,
  ],
  [/if\(ENVIRONMENT_IS_NODE\)\{var fs=.*?\}else (?=if\(ENVIRONMENT_IS_WEB)/, ""],
  [/if \(typeof exports === [^]*$/, "export default BASIS;"],
];

/** On damaged data the Huffman decoder returns a failure that nothing looks at, and then loops for ever. */
const EXR_EDITS: Edit[] = [
  [/(outBufferEndOffset \) \{|= po;\s*\} else \{)\s*return false;/g, "$1 throw new RangeError();"],
  ["../libs/fflate.module.js", "fflate"],
  // Its base class only fetches files, and would bring 90 kB of three.js with it.
  [
    /DataTextureLoader,\s*DataUtils,([^}]*)\} from 'three';/,
    `$1} from "three/src/constants.js";
    import { DataUtils } from "three/src/extras/DataUtils.js";
    class DataTextureLoader {}
    export { FloatType };`,
  ],
];

/** geotiff imports these on demand, but Tabfarm refuses or replaces each of them. */
const UNUSED_TIFF_CODECS = /\/geotiff\/dist-module\/compression\/(lerc|lzw|packbits|webimage|zstd)\.js$/;

/** three.js is pinned to one version in package.json, and the build fails if an edit finds nothing to change. */
const EDITED_MODULES = new Map([
  ["virtual:basis-transcoder", { file: "three/addons/libs/basis/basis_transcoder.js", edits: TRANSCODER_EDITS }],
  ["virtual:exr-loader", { file: "three/addons/loaders/EXRLoader.js", edits: EXR_EDITS }],
]);

function editedText(file: string, edits: Edit[]): string {
  let code = readFileSync(createRequire(import.meta.url).resolve(file), "utf8");
  for (const [found, replacement] of edits) {
    const edited = code.replace(found, replacement);
    if (edited === code) throw new Error(`${file} has changed, and lacks ${found}`);
    code = edited;
  }
  return code;
}

/** Patches the image codecs for Tabfarm. bmp-ts and jpeg-js assume Node's Buffer, which browsers lack. */
export const imageLibraries = (): Plugin => ({
  name: "image-libraries",
  resolveId: (id) => (EDITED_MODULES.has(id) ? `\0${id}` : undefined),
  load(id) {
    if (UNUSED_TIFF_CODECS.test(id)) return "export default undefined;";
    const module = id.startsWith("\0") && EDITED_MODULES.get(id.slice(1));
    return module ? editedText(module.file, module.edits) : undefined;
  },
  transform: {
    filter: { id: /\/node_modules\/(bmp-ts\/.*|jpeg-js\/lib\/encoder)\.js$/ },
    handler: (code, id) =>
      id.includes("bmp-ts")
        ? `import { Buffer } from "buffer";\n${code}`
        : code.replace("Buffer.from(byteout)", "byteout"),
  },
});

const RARE_MODULES = /\/node_modules\/(@lunapaint|bmp-ts|geotiff|pako|three)\/|virtual:basis|images\/rgbe\.ts$/;

/** Few scenes need the decoders of KTX2, TGA, BMP, TIFF and EXR, so their files are named apart from the rest. */
export const workerChunkName = ({ moduleIds, isEntry }: { moduleIds: string[]; isEntry: boolean }): string =>
  `assets/${!isEntry && moduleIds.some((id) => RARE_MODULES.test(id)) ? "rare-" : ""}[name]-[hash].js`;

export const RARE_FILES = /\/(rare-|basis_transcoder)/;
