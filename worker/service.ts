import { expose, transfer, type Endpoint } from "comlink";
import type { Scene } from "../src/scene/index.ts";
import { encodeTile } from "./tile.ts";
import { Tracer, type Region } from "./tracer.ts";

export interface TracedTile {
  tile: Uint8Array;
  traceMs: number;
}

/** What one worker thread offers. */
export class TraceService {
  #tracer?: Tracer;

  async load(scene: Scene): Promise<void> {
    this.#tracer = await Tracer.load(scene);
  }

  trace(frame: number, region: Region): Uint8Array<ArrayBuffer> {
    if (!this.#tracer) throw new Error("No scene is loaded.");
    const rgba = this.#tracer.trace(frame, region);
    return transfer(rgba, [rgba.buffer]);
  }

  traceTile(frame: number, region: Region): TracedTile {
    const startMs = performance.now();
    const tile = encodeTile(this.trace(frame, region), region);
    return transfer({ tile, traceMs: performance.now() - startMs }, [tile.buffer]);
  }
}

/** Call this in a worker thread. A browser's worker is its own endpoint. */
export const serveTracer = (endpoint?: Endpoint): void => expose(new TraceService(), endpoint);
