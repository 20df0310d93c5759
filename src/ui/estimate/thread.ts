import { expose } from "comlink";
import type { TileFormat } from "../../../worker/index.ts";
import { openPosted, type PostedScene } from "../../../worker/preview/posted.ts";
import { gauge, type Cost } from "../../farm/gauge.ts";

const service = {
  gauge: async (scene: PostedScene, frames: number[], format: TileFormat): Promise<Cost> =>
    gauge(await openPosted(scene), frames, format),
};

export type GaugeService = typeof service;

expose(service);
