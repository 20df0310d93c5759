export { serveTracer, type TracedTile, type TraceService } from "./service.ts";
export { decodeTile, encodeTile, isTile, mostTileBytes, type Size } from "./tile.ts";
export { Tracer, type Region } from "./tracer.ts";
