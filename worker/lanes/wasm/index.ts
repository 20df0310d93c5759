import type { Buffer, Program } from "../program.ts";
import { encodeModule, PAGE_BYTES } from "./encoding.ts";
import { Layout } from "./layout.ts";
import { emitRoutine } from "./routine.ts";

export { LANES } from "./layout.ts";

export interface WasmKernel {
  /** Runs invocations 0 to `LANES` − 1. */
  run: () => void;
  /** The kernel's own copy of a buffer. */
  words: (buffer: Buffer) => Uint32Array<ArrayBuffer>;
  codeBytes: number;
}

/** `buffers`: those that the host will touch, whether or not the program does. */
export async function compileToWasm(program: Program, buffers: Buffer[] = program.buffers): Promise<WasmKernel> {
  const layout = new Layout();
  for (const buffer of buffers) layout.addressOf(buffer);
  const functions = [...program.procedures, program.main].map((each) => emitRoutine(each, program.procedures, layout));
  const code = encodeModule(functions, Math.ceil(layout.bytes / PAGE_BYTES));
  const { instance } = await WebAssembly.instantiate(code);
  const { main, memory } = instance.exports as { main: () => void; memory: WebAssembly.Memory };
  return {
    run: main,
    words: (buffer) => new Uint32Array(memory.buffer, layout.addressOf(buffer), buffer.words),
    codeBytes: code.length,
  };
}
