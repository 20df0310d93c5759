// The points of the world's and lamps' graphs, which lie on no surface.
import { neg, sub, ZERO, type Vec3 } from "../../lanes/index.ts";
import { NO_STRAND, type GraphPoint, type Space } from "../base/graph-point.ts";
import { CAMERA_RAY } from "../base/path-state.ts";
import { FAR, reflect } from "../base/ray.ts";
import type { SceneData } from "../data/scene-data.ts";
import { NO_ATTRIBUTE } from "./points/attributes.ts";
import { viewOf } from "./points/view.ts";
import { directionFromWorld, normalFromWorld, pointFromWorld, WORLD_SPACE } from "./spaces.ts";

type OnLamp = Pick<GraphPoint, "position" | "normal" | "incoming"> &
  Partial<Pick<GraphPoint, "uv" | "isBackfacing">> & { space?: Space };

/** Copies getters as they are, so that what they record is still recorded only if it is read. */
const overridden = (point: GraphPoint, members: Partial<GraphPoint>): GraphPoint =>
  Object.defineProperties(point, Object.getOwnPropertyDescriptors(members));

/** Its vectors are in a graph's space. `members` take the place of its own. */
export function lampPoint(data: SceneData, lamp: OnLamp, members: Partial<GraphPoint> = {}): GraphPoint {
  const { position, normal, incoming, uv = ZERO, isBackfacing = false, space = WORLD_SPACE } = lamp;
  const point: GraphPoint = {
    position,
    normal,
    trueNormal: normal,
    tangent: ZERO,
    strand: NO_STRAND,
    incoming,
    isBackfacing,
    path: CAMERA_RAY,
    rayLength: FAR,
    footprint: 0,
    uv,
    parametric: uv,
    objectSpace: space,
    objectRandom: 0,
    edgeDistance: FAR,
    get generated() {
      return pointFromWorld(space, position);
    },
    get baseNormal() {
      return point.objectNormal;
    },
    get objectNormal() {
      return normalFromWorld(space, normal);
    },
    get reflection() {
      return reflect(neg(incoming), normal);
    },
    get cameraSpace() {
      return viewOf(data).space;
    },
    get inCamera() {
      return pointFromWorld(viewOf(data).space, position);
    },
    get inWindow() {
      return viewOf(data).window(sub(position, viewOf(data).space.origin));
    },
    attribute: () => NO_ATTRIBUTE,
    objectAttribute: () => NO_ATTRIBUTE,
    uvTangent: () => ({ isFound: false, axis: ZERO, handedness: 1 }),
    stencil: () => ({ center: point, neighbours: [point, point], directions: [ZERO, ZERO], step: 0 }),
    openness: () => 1,
    roundedNormal: () => normal,
  };
  return overridden(point, members);
}

/** The world's position is the direction in which a ray leaves the scene. */
export function worldPoint(data: SceneData, direction: Vec3, members: Partial<GraphPoint> = {}): GraphPoint {
  const back = neg(direction);
  const own: Partial<GraphPoint> = {
    reflection: back,
    parametric: [1, 0, 0],
    get inCamera() {
      return directionFromWorld(viewOf(data).space, direction);
    },
    get inWindow() {
      return viewOf(data).window(direction);
    },
  };
  return overridden(lampPoint(data, { position: direction, normal: back, incoming: back }, own), members);
}
