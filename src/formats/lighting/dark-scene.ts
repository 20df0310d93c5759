import { mayGlow, possibleSurface } from "../../scene/graph.ts";
import { longestAxis } from "../../scene/affine.ts";
import { flatten, type PlacedShape } from "../../scene/flatten.ts";
import { frameCount, poseAt, type SceneDocument } from "../../scene/index.ts";
import { dot, minus, unit } from "../../scene/maths.ts";
import type { Pose } from "../../scene/pose.ts";

/** No unit shape reaches further from its origin than this many of its longest axis, however it is sheared. */
const REACH = 3;

const isBlack = (color: number[]): boolean => color.every((part) => part === 0);

function isBehind({ camera }: Pose, { shape, toWorld }: PlacedShape): boolean {
  if (camera.parent !== undefined || shape.type === "plane" || shape.type === "triangle") return false;
  const depth = dot(minus(toWorld.origin, camera.position), unit(minus(camera.target, camera.position)));
  return depth < -REACH * longestAxis(toWorld);
}

function isLit(sky: Pose["sky"]): boolean {
  if (Array.isArray(sky)) return !isBlack(sky);
  if (sky.type === "graph") return !isBlack(possibleSurface(sky).emission);
  return sky.type === "gradient" ? !isBlack(sky.bottom) || !isBlack(sky.top) : sky.intensity > 0;
}

function shines({ material }: Pick<PlacedShape, "material">): boolean {
  if (material?.type === "graph") return !isBlack(possibleSurface(material).emission) || mayGlow(material);
  return (
    material?.type === "physical" && (material.unlit || (material.emissionStrength > 0 && !isBlack(material.emission)))
  );
}

function causeIn(pose: Pose): string | undefined {
  const { settings, sky, ambient, lights } = pose;
  const hasLamp = lights.some(({ color, intensity }) => intensity > 0 && !isBlack(color));
  const { shapes, meshes, drawings } = flatten(pose);
  if (drawings.length > 0 || pose.fog) return undefined;
  if (shapes.length + meshes.length === 0) return "there is nothing to see: the scene has no shapes";
  if (meshes.length === 0 && shapes.every((shape) => isBehind(pose, shape))) {
    return "there is nothing to see: all is behind the camera";
  }
  if (hasLamp || shapes.some(shines) || meshes.some(shines)) return undefined;
  if (settings.integrator === "path") {
    return isLit(sky) ? undefined : "the picture will be black: paths need a lit sky or a light";
  }
  return isBlack(ambient)
    ? "no light is on, so shapes will be black"
    : "no light is on, so shapes will be dim and flat";
}

/** Why the picture would be empty or black, if that holds at the start, the middle and the end. */
export function darkSceneCause(document: SceneDocument): string | undefined {
  const last = frameCount(document.settings) - 1;
  let cause: string | undefined;
  for (const frame of new Set([last, last >> 1, 0])) {
    cause = causeIn(poseAt(document, frame));
    if (!cause) break;
  }
  return cause;
}
