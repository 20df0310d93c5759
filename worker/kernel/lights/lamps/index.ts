// Lights with a body, as Blender has them. They are no surfaces: a ray takes their light and goes on through them.
import { isLamp, type Lamp } from "../../../../src/scene/schema/lights.ts";
import type { Posed } from "../../../../src/scene/schema/values.ts";
import { across, add, and, dot, gt, le, lengthSquared, min, mul, not, or, repeat } from "../../../lanes/index.ts";
import { select, square, sub, uint, when, ZERO, type Float, type Mask, type Vec3 } from "../../../lanes/index.ts";
import { NO_LIGHT_FOUND, shortOfEmitter } from "../../base/light.ts";
import type { Influence, LightBounds, LightId, LightSample, LightSet, RaySegment, Receiver } from "../../base/light.ts";
import { lightSampleFrom, seesLight } from "../../base/path-state.ts";
import { FAR } from "../../base/ray.ts";
import type { VertexSamples } from "../../base/sampler.ts";
import type { Images } from "../../base/texture.ts";
import type { PosedScene } from "../../data/posed-scene.ts";
import type { SceneData } from "../../data/scene-data.ts";
import type { Entry, Table } from "../../data/table.ts";
import { possibleSurface } from "../../graph/estimate.ts";
import { boundsOfLamp } from "./bounds.ts";
import { lampGraphs, type LampTint } from "./graphs.ts";
import { panel } from "./panel.ts";
import { softDisc, sphere, sun } from "./round.ts";
import { lampRowOf, type LampBody, type LampFields, type LampPoint, type LampRow } from "./row.ts";

const BODIES: Record<LampRow["body"], LampBody> = { sphere, softDisc, sun, panel };
const NO_POINT: LampPoint = { wi: [0, 1, 0], distance: 0, normal: ZERO, pdf: 0, weight: 0 };
/** Keeps rounding from cutting the corners off a lamp. */
const BOUNDS_MARGIN = 1.01;

const lampsOf = ({ lights }: PosedScene): Posed<Lamp>[] => lights.filter(isLamp);

/** A beam of no spread is like a lamp of no size: no bounce can find it. */
const mayBeHit = (lamp: Posed<Lamp>): boolean =>
  (lamp.mis || lamp.visibility.camera) && ("radius" in lamp ? lamp.radius : lamp.spread) !== 0;

const isNegative = ({ subtracts, graph }: Posed<Lamp>): boolean =>
  subtracts || (!!graph && possibleSurface(graph).emission.some((part) => part < 0));

export class Lamps implements LightSet {
  readonly ids: LightId[];
  readonly needsPath: boolean;
  /** Whether any gives negative light. */
  readonly subtracts: boolean;
  private readonly table: Table<LampRow>;
  /** The lamps that rays are tested against. */
  private readonly targets: Table<{ lamp: number }>;
  private readonly tintOf: LampTint;

  constructor(data: SceneData, images: Images) {
    const lamps = lampsOf(data.staticScene);
    const isTarget = lamps.map(mayBeHit);
    this.ids = lamps.map((_, owner) => ({ type: "lamp", owner }));
    this.needsPath = lamps.length > 0;
    this.subtracts = lamps.some(isNegative);
    this.table = data.table((posed) =>
      lampsOf(posed).map((lamp, index) => lampRowOf({ ...lamp, mis: lamp.mis && isTarget[index] })),
    );
    this.targets = data.table(() => this.table.allRows.filter((lamp) => isTarget[lamp]).map((lamp) => ({ lamp })));
    this.tintOf = lampGraphs(data, images, this.table, (posed) => lampsOf(posed).map(({ graph }) => graph));
  }

  bounds(posed: PosedScene): LightBounds[] {
    return lampsOf(posed).map((lamp) => boundsOfLamp(lampRowOf(lamp), lamp.graph));
  }

  influence(light: Entry): Influence {
    return this.table.at(light);
  }

  sample(light: Entry, { point: from, epsilon, path }: Receiver, u: VertexSamples): LightSample {
    const lamp = this.table.at(light);
    const point = this.onBody(light, (body, own) => body.sample(own, from, u.lightPoint));
    const { wi, distance, normal, pdf, weight } = point;
    return {
      wi,
      tMax: shortOfEmitter(distance, epsilon, dot(normal, wi)),
      weight: mul(lamp.intensity, weight, this.tintOf(light, from, point, path ?? lightSampleFrom())),
      pdf,
      isDelta: not(and(lamp.mis, gt(lamp.radius, 0))),
    };
  }

  alongRay(
    { receiver, ray, tMax, reach, path }: RaySegment,
    found: (light: Entry, radiance: Vec3, pdf: Float, distance: Float) => void,
  ): void {
    const { targets, table } = this;
    if (targets.allRows.length === 0) return;
    const among = targets.staticRows.map(({ lamp }) => lamp);
    const wi = ray.direction;
    // A lamp must look the same as it did to light sampling, even if the ray has since passed through a surface.
    const from = select(path.isCamera, ray.origin, receiver.point);
    const passed = dot(sub(ray.origin, from), wi);
    const near = add(passed, ray.after ?? 0);
    repeat(among.length, (target) => {
      const light = { index: uint.fromFloat(targets.at({ index: target, among: targets.allRows }).lamp), among };
      const lamp = table.at(light);
      const isSeen = and(seesLight(path, lamp), or(path.isCamera, lamp.mis));
      when(and(isSeen, passesNear(lamp, from, wi)), () => {
        const point = this.onBody(light, (body, own) => body.intersect(own, from, wi));
        const far = add(passed, reach === FAR ? tMax : select(lamp.body("sun"), tMax, min(tMax, reach)));
        when(and(gt(point.weight, 0), gt(point.distance, near), le(point.distance, far)), () => {
          const tint = this.tintOf(light, from, point, lightSampleFrom(path));
          found(light, mul(lamp.intensity, mul(point.weight, point.pdf), tint), point.pdf, sub(point.distance, passed));
        });
      });
    });
  }

  find = (): Float => NO_LIGHT_FOUND;

  pdf = (): Float => 0;

  private onBody(light: Entry, pointOn: (body: LampBody, lamp: LampFields) => LampPoint): LampPoint {
    return this.table.branch(light, "body", NO_POINT, (body, own) => pointOn(BODIES[body], this.table.at(own)));
  }
}

/** Whether a line crosses the lamp's bounding sphere. */
function passesNear(lamp: LampFields, from: Vec3, wi: Vec3): Mask {
  const offset = select(lamp.body("sun"), lamp.center, sub(lamp.center, from));
  return le(lengthSquared(across(offset, wi)), square(mul(lamp.radius, BOUNDS_MARGIN)));
}
