import { add, floatsIn, ge, loop, mul, record, storeFloat, uint, variable } from "../../../lanes/index.ts";
import type { Buffer, Float } from "../../../lanes/index.ts";
import { compileToWasm } from "../../../lanes/wasm/index.ts";

const LANES = 4;

/** Works out a table on the CPU, whatever the back end: `width` numbers for each cell. `count` is a multiple of four. */
export function measureCells(count: number, width: number, measure: (cell: Float) => readonly Float[]): Float32Array {
  const cells: Buffer = { space: "write", name: "cells", words: count * width };
  const program = record((invocation) => {
    const cell = variable(uint.toFloat(invocation));
    loop((exitIf) => {
      measure(cell.value).forEach((part, at) => storeFloat(cells, uint.fromFloat(mul(cell.value, width)), part, at));
      cell.value = add(cell.value, LANES);
      exitIf(ge(cell.value, count));
    });
  });
  const kernel = compileToWasm(program, [cells], 1);
  kernel.run();
  return floatsIn(kernel.words(cells));
}
