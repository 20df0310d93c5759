// How long the edges of a diced mesh may be.
import type { Affine } from "../../../src/scene/affine.ts";
import { minus } from "../../../src/scene/maths.ts";
import type { Dicing } from "../../../src/scene/schema/objects.ts";
import { cameraRow } from "../cameras/camera.ts";
import { wholeViewOf } from "../cameras/region.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { IsTooLong } from "./dice.ts";

/** Halving leaves edges from half of the limit up to it, and a quad's diagonal is longer than its sides. */
const SLACK = 1.8;
/** Outside the view, the limit reaches `offscreen` times its size at about this angle, in radians. */
const MARGIN = 0.25;

export const longerThan =
  (length: number): IsTooLong =>
  (positions, from, to) => {
    const x = positions[from] - positions[to];
    const y = positions[from + 1] - positions[to + 1];
    const z = positions[from + 2] - positions[to + 2];
    return x * x + y * y + z * z > SLACK * SLACK * length * length;
  };

/** For an object's edges, as a pose's camera sees them. */
export function longerInView(posed: PosedScene, toWorld: Affine, { pixels, offscreen }: Dicing): IsTooLong {
  const { position, forward, pixel } = cameraRow(posed);
  const { camera, settings } = posed.pose;
  const { width, height } = wholeViewOf(settings);
  const isPerspective = camera.type === "perspective";
  const halfView =
    isPerspective && camera.panorama ? Infinity : (pixel * Math.sqrt(width * width + height * height)) / 2;
  const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = toWorld.axes;
  const [ox, oy, oz] = minus(toWorld.origin, position);
  const [fx, fy, fz] = forward;
  return (positions, from, to) => {
    const ex = positions[from] - positions[to];
    const ey = positions[from + 1] - positions[to + 1];
    const ez = positions[from + 2] - positions[to + 2];
    const length = norm(xx * ex + yx * ey + zx * ez, xy * ex + yy * ey + zy * ez, xz * ex + yz * ey + zz * ez);
    const mx = (positions[from] + positions[to]) / 2;
    const my = (positions[from + 1] + positions[to + 1]) / 2;
    const mz = (positions[from + 2] + positions[to + 2]) / 2;
    const x = xx * mx + yx * my + zx * mz + ox;
    const y = xy * mx + yy * my + zy * mz + oy;
    const z = xz * mx + yz * my + zz * mz + oz;
    const distance = norm(x, y, z);
    const depth = x * fx + y * fy + z * fz;
    const aside = Math.sqrt(Math.max(0, distance * distance - depth * depth));
    const outside = aside - length / 2 - halfView * (isPerspective ? depth : 1);
    const coarsening = 1 + (offscreen - 1) * (outside > 0 ? Math.min(1, outside / (MARGIN * distance)) : 0);
    return length > SLACK * pixels * pixel * coarsening * (isPerspective ? distance : 1);
  };
}

const norm = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z);
