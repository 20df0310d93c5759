import { add, mix, mul, type Float, type Vec3 } from "../../lanes/index.ts";
import type { SceneData } from "../scene-data.ts";

/** The light from a direction whose y is `height`. */
export type Sky = (height: Float) => Vec3;

export function makeSky(data: SceneData): Sky {
  const colors = data.row(({ sky }) =>
    "type" in sky ? { bottom: sky.bottom, top: sky.top } : { bottom: sky, top: sky },
  );
  return (height) => mix(colors.bottom, colors.top, mul(add(height, 1), 0.5));
}
