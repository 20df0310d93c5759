import { cross, length, minus, plus, tanDegrees, times, turn, unit, type Vector } from "../../src/scene/maths.ts";
import type { Pose } from "../../src/scene/pose.ts";
import * as lanes from "../lanes/index.ts";
import type { Pencil } from "./pencils.ts";
import type { Ray } from "./ray.ts";
import type { SceneData } from "./scene-data.ts";

type CameraRow = {
  position: Vector;
  forward: Vector;
  /** One pixel across and down the view, which for a perspective camera lies one unit ahead. */
  right: Vector;
  down: Vector;
  /** The point of the frame, in pixels, that lies straight ahead. */
  ahead: [number, number];
};

/** Takes a point of the frame, in pixels from its top left corner. */
export type Camera = (x: lanes.Float, y: lanes.Float) => Ray;

function basisOf({ position, target, up, orbit }: Pose["camera"]): Record<"position" | "forward" | "right", Vector> {
  // An animation may pass through a pose that fixes no direction; any will do for that instant.
  const orElse = (wanted: Vector, other: Vector): Vector => unit(length(wanted) < 1e-100 ? other : wanted);
  const forward = orElse(minus(target, position), [0, 0, -1]);
  const right = orElse(cross(forward, up), orElse(cross(forward, [0, 0, -1]), [1, 0, 0]));
  if (!orbit) return { position, forward, right };
  const turned = (vector: Vector): Vector => turn(vector, orElse(orbit.axis, [0, 1, 0]), orbit.angle);
  return {
    position: plus(orbit.center, turned(minus(position, orbit.center))),
    forward: turned(forward),
    right: turned(right),
  };
}

function cameraRow({ camera, settings: { width, height } }: Pose): CameraRow {
  const { position, forward, right } = basisOf(camera);
  const span = camera.type === "perspective" ? 2 * tanDegrees(camera.fov / 2) : camera.size;
  const pixel = span / (camera.fit === "vertical" ? height : width);
  const step = (pixels: number): number => (camera.edgeToEdge && pixels > 1 ? (pixel * pixels) / (pixels - 1) : pixel);
  const { shift, pixelShift } = camera;
  return {
    position,
    forward,
    right: times(right, camera.mirror ? -step(width) : step(width)),
    down: times(cross(forward, right), step(height)),
    ahead: [width * (0.5 - shift[0]) - pixelShift[0], height * (0.5 + shift[1]) - pixelShift[1]],
  };
}

export function cameraPencil({ camera }: Pose): Pencil {
  const { position, forward } = basisOf(camera);
  return camera.type === "perspective"
    ? { type: "from a point", common: position }
    : { type: "parallel", common: forward };
}

export function makeCamera(data: SceneData): Camera {
  const { add, mul, sub } = lanes;
  const view = data.row(cameraRow);
  return (x, y) => {
    const offset = add(mul(view.right, sub(x, view.ahead[0])), mul(view.down, sub(y, view.ahead[1])));
    return data.resting.pose.camera.type === "perspective"
      ? { origin: view.position, direction: lanes.unit(add(view.forward, offset)) }
      : { origin: add(view.position, offset), direction: view.forward };
  };
}
