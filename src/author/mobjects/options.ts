import { named } from "../checks.ts";
import type { Mobject, MobjectOptions } from "./mobject.ts";

/** A mobject that gets its shapes late calls this once it has them. */
export function applyOptions(mobject: Mobject, options: MobjectOptions): void {
  const { zIndex, ...style } = named(options);
  if (Object.keys(style).length > 0) mobject.setStyle(style);
  if (zIndex !== undefined) mobject.setZIndex(zIndex);
}
