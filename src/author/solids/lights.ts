import type { LightInput } from "../../scene/schema/lights.ts";
import { named } from "../checks.ts";
import type { Color } from "../colors.ts";
import type { Place } from "../mobjects/placeable.ts";
import { DOWN, ORIGIN, UP, type Point } from "../vectors.ts";
import { Aimed } from "./aimed.ts";
import type { Changes } from "./data.ts";

type Kind = LightInput["type"];
type KeysOf<Type extends Kind> = Omit<
  Extract<LightInput, { type: Type }>,
  "type" | "color" | "position" | "direction" | "up"
>;

interface LightOptions {
  color?: Color;
  position?: Point;
  /** The way that the light travels. */
  direction?: Point;
  /** In place of a direction. */
  target?: Place;
  up?: Point;
}

/** Its other options are the keys that it has in the scene document. Fading it dims it. */
export abstract class Light<Type extends Kind = Kind> extends Aimed<KeysOf<Type>> {
  constructor(type: Type, options: LightOptions & KeysOf<Type>) {
    const { color, position = ORIGIN, direction = DOWN, target, up = UP, ...keys } = named(options);
    super({ color, fillOpacity: 1 });
    this.aim(position, direction, up).set({ type, ...keys } as unknown as Changes<KeysOf<Type>>);
    if (target) this.lookAt(target);
  }
}

export class PointLight extends Light<"point"> {
  constructor(options: Pick<LightOptions, "color" | "position"> & KeysOf<"point"> = {}) {
    super("point", options);
  }
}

export class SpotLight extends Light<"spot"> {
  constructor(options: LightOptions & KeysOf<"spot"> = {}) {
    super("spot", options);
  }
}

export class DirectionalLight extends Light<"directional"> {
  constructor(options: LightOptions & KeysOf<"directional"> = {}) {
    super("directional", options);
  }
}

export class AreaLight extends Light<"area"> {
  constructor(options: LightOptions & KeysOf<"area"> = {}) {
    super("area", options);
  }
}
