import { along } from "../../lanes/index.ts";
import { reflect } from "../ray.ts";
import type { PathMaterial } from "./material.ts";

export const metal: PathMaterial<"metal", { fuzz: number; keepsLength: boolean }> = {
  row: ({ fuzz, normalize }) => ({ fuzz, keepsLength: !normalize }),
  answer: (own, { direction, normal, draws }) => ({
    direction: along(reflect(direction, normal), draws.inBall, own.fuzz),
    passesThrough: false,
    keepsLength: own.keepsLength,
  }),
};
