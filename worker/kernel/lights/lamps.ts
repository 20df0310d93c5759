import { cosDegrees, times, unit, type Vector } from "../../../src/scene/maths.ts";
import type { Posed } from "../../../src/scene/pose.ts";
import type { Light } from "../../../src/scene/schema/lights.ts";
import {
  add,
  and,
  choose,
  clamp,
  div,
  dot,
  gt,
  length,
  mul,
  neg,
  not,
  repeat,
  select,
  square,
  sub,
  when,
} from "../../lanes/index.ts";
import type { Float, Uint, Vec3 } from "../../lanes/index.ts";
import { justAbove, type Geometry, type Hit } from "../geometry.ts";
import type { Pencil } from "../pencils.ts";
import { FAR, type Ray } from "../ray.ts";
import type { SceneData } from "../scene-data.ts";
import type { Fields, Table } from "../table.ts";

type LampRow = {
  type: Light["type"];
  color: Vector;
  position?: Vector;
  weakens?: boolean;
  beam?: Vector;
  /** The cosine at the edge of a spot's cone, and how steeply the light rises inside it. */
  edge?: number;
  steepness?: number;
};

/** Light on its way to a point. */
interface Arrival {
  /** Toward the lamp. */
  direction: Vec3;
  distance: Float;
  strength: Float;
}

/** The share of light that gets along a ray as far as `reach`. */
export type Visibility = (ray: Ray, reach: Float, candidates: Uint) => Float;

/** Shadow rays stop this share of the way to a lamp, so that one may lie in a wall or ceiling. */
const SHORT_OF_LAMP = 1 - 1e-4;

function lampRow(light: Posed<Light>): LampRow {
  const common = { type: light.type, color: times(light.color, light.intensity) };
  if (light.type === "directional") return { ...common, beam: unit(light.direction) };
  const point = { ...common, position: light.position, weakens: light.falloff === "inverse-square" };
  if (light.type === "point") return point;
  const [edge, inner] = [cosDegrees(light.angle), cosDegrees(light.angle * (1 - light.softness))];
  return { ...point, beam: unit(light.direction), edge, steepness: 1 / Math.max(1e-9, inner - edge) };
}

export const lampPencil = (light: Posed<Light>): Pencil =>
  light.type === "directional"
    ? { type: "parallel", common: light.direction }
    : { type: "to a point", common: light.position };

function fromPoint(lamp: Fields<LampRow>, point: Vec3): Arrival {
  const offset = sub(lamp.position, point);
  const distance = length(offset);
  const perDistance = div(1, distance);
  const direction = mul(offset, perDistance);
  const inBeam = (): Float => {
    const rise = clamp(mul(neg(add(dot(direction, lamp.beam), lamp.edge)), lamp.steepness), 0, 1);
    return mul(square(rise), sub(3, mul(rise, 2)));
  };
  const beam = choose<Float>(1, [[lamp.type("spot"), inBeam]]);
  return { direction, distance, strength: mul(beam, select(lamp.weakens, square(perDistance), 1)) };
}

export class Lamps {
  private readonly table: Table<LampRow>;

  /** The geometry's pencils must start with the lamps', in order. */
  constructor(
    data: SceneData,
    private readonly geometry: Geometry,
  ) {
    this.table = data.table(({ pose }) => pose.lights.map(lampRow));
  }

  /** Calls `lit` for each lamp that shines on a hit, with the direction toward it and the light that arrives. */
  shineOn(hit: Hit, normal: Vec3, visibility: Visibility, lit: (toward: Vec3, light: Vec3) => void): void {
    const origin = justAbove(hit);
    repeat(this.table.everyRow.length, (index) => {
      const entry = { index, among: this.table.everyRow };
      const lamp = this.table.at(entry);
      const { direction, distance, strength } = this.arrival(lamp, origin);
      when(and(gt(dot(normal, direction), 0), gt(dot(hit.normal, direction), 0), gt(strength, 0)), () => {
        const ray = { origin, direction };
        const seen = visibility(
          ray,
          sub(mul(distance, SHORT_OF_LAMP), hit.clearance),
          this.geometry.set.candidatesInPencil(index, ray),
        );
        when(gt(seen, 0), () => lit(direction, mul(lamp.color, mul(strength, seen))));
      });
    });
  }

  private arrival(lamp: Fields<LampRow>, point: Vec3): Arrival {
    const isDistant = lamp.type("directional");
    return choose<Arrival>({ direction: [0, 0, 0], distance: FAR, strength: 1 }, [
      [isDistant, () => ({ direction: neg(lamp.beam), distance: FAR, strength: 1 })],
      [not(isDistant), () => fromPoint(lamp, point)],
    ]);
  }
}
