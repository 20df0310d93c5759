// A small kernel that runs a scene's graphs to prepare data for the main one. It runs on the CPU whatever the back end,
// so every machine gets the same numbers.
import type { Pose } from "../../../src/scene/pose.ts";
import { floatsIn, loadUint, record, repeat, storeFloat, uint } from "../../lanes/index.ts";
import type { Buffer, Float, Uint } from "../../lanes/index.ts";
import { compileToWasm, type WasmKernel } from "../../lanes/wasm/index.ts";
import type { SceneData } from "./scene-data.ts";

const REGISTERS_OF_RAYS = 2;
const LANES = 8;
const FIRST: Buffer = { space: "read", name: "first", words: 1 };

export interface HostKernelLayout {
  /** A multiple of 8. An engine switches to optimised code only between calls, so each should be short. */
  itemsPerCall: number;
  /** The number of floats that an item gives. */
  width: number;
  /** The kernel's own buffers, beside the scene's. */
  buffers: Buffer[];
}

export interface HostKernel extends Pick<WasmKernel, "words"> {
  pose(pose: Pose): void;
  /** Computes as many items as `results` holds. `beforeCall` is given the first item of each call. */
  fill(results: Float32Array, firstItem?: number, beforeCall?: (first: number) => void): void;
}

/** Records the kernel, and returns a function that compiles it. `slot` is an item's place within its call. */
export function recordHostKernel(
  data: SceneData,
  { itemsPerCall, width, buffers }: HostKernelLayout,
  valuesOf: (item: Uint, slot: Uint) => readonly Float[],
): () => HostKernel {
  const output: Buffer = { space: "write", name: "output", words: itemsPerCall * width };
  const program = record((lane) =>
    repeat(itemsPerCall / LANES, (turn) => {
      const slot = uint.add(lane, uint.mul(turn, LANES));
      const values = valuesOf(uint.add(loadUint(FIRST, 0), slot), slot);
      values.forEach((value, at) => storeFloat(output, uint.mul(slot, width), value, at));
    }),
  );
  return () =>
    hostKernelOf(
      data,
      compileToWasm(program, [FIRST, output, ...buffers, ...data.buffers], REGISTERS_OF_RAYS),
      output,
      width,
    );
}

/** This is a function of its own so that its closures do not keep the program alive. */
function hostKernelOf(data: SceneData, { words, run }: WasmKernel, output: Buffer, width: number): HostKernel {
  const values = floatsIn(words(output));
  return {
    words,
    pose: (pose) => void data.write(pose, words),
    fill(results, firstItem = 0, beforeCall) {
      for (let at = 0; at < results.length; at += values.length) {
        const first = firstItem + at / width;
        beforeCall?.(first);
        words(FIRST)[0] = first;
        run();
        results.set(values.subarray(0, results.length - at), at);
      }
    },
  };
}
