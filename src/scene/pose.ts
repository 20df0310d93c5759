import type { SceneDocument, Settings } from "./schema/document.ts";
import { isRecord, type Posed, type Track } from "./schema/values.ts";
import { nanValue, valueAt, type Numbers } from "./tracks.ts";

export type Pose = Posed<SceneDocument>;

export const frameCount = ({ duration, fps }: Pick<Settings, "duration" | "fps">): number =>
  Math.max(1, Math.round(duration * fps));

const isTrack = (node: unknown): node is Track<Numbers> => isRecord(node) && Array.isArray(node.keyframes);

type Key = string | number;
/** A tree of the keys that lead from a part of a document to its tracks. */
type TrackPaths = { key: Key; children: TrackPaths }[];
const TRACK: TrackPaths = [];

function trackPathsIn(node: unknown): TrackPaths | undefined {
  if (typeof node !== "object" || node === null) return undefined;
  if (isTrack(node)) return TRACK;
  let paths: TrackPaths | undefined;
  for (const key of Array.isArray(node) ? node.keys() : Object.keys(node)) {
    const children = trackPathsIn(node[key as never]);
    if (children) (paths ??= []).push({ key, children });
  }
  // An array that has been pushed to keeps spare capacity, which a copy drops.
  return paths?.slice();
}

/** With this cache, posing a frame takes time only for what is animated. */
const trackPathCache = new WeakMap<object, TrackPaths>();

/** Copies only the objects that lead to a track, so that static parts keep their identity. */
function replaceTracks(document: object, replace: (track: Track<Numbers>, key?: Key) => unknown): unknown {
  function follow(node: unknown, paths: TrackPaths, ownKey?: Key): unknown {
    if (paths === TRACK) return replace(node as Track<Numbers>, ownKey);
    const copy = (Array.isArray(node) ? node.slice() : { ...(node as object) }) as Record<string, unknown>;
    for (const { key, children } of paths) copy[key] = follow(copy[key], children, key);
    return copy;
  }
  if (!trackPathCache.has(document)) trackPathCache.set(document, trackPathsIn(document) ?? []);
  return follow(document, trackPathCache.get(document)!);
}

/** `frame` may lie between two frames. */
export const poseAt = (document: SceneDocument, frame: number): Pose =>
  replaceTracks(document, (track) => valueAt(track, frame / document.settings.fps)) as Pose;

/** The camera alone, which is quick however much else moves. */
export const cameraAt = ({ camera, settings }: SceneDocument, frame: number): Pose["camera"] =>
  replaceTracks(camera, (track) => valueAt(track, frame / settings.fps)) as Pose["camera"];

/**
 * The pose with NaN for each animated number. Whatever is computed from it and is not NaN holds in every frame. Meshes
 * whose morph weights are equal at all times share one array of them.
 */
export function staticPose(document: SceneDocument): Pose {
  const weights = new Map<string, Numbers>();
  return replaceTracks(document, (track, key) => {
    if (key !== "weights") return nanValue(track);
    const text = JSON.stringify(track);
    if (!weights.has(text)) weights.set(text, nanValue(track));
    return weights.get(text);
  }) as Pose;
}

/** More shutter samples than this blur no better, and the scene is posed once for each. */
const MAX_SHUTTER_SAMPLES = 32;

/** The times at which a frame is posed, in frames from its own: 0, or evenly spread over the open shutter. */
export function shutterOffsets({ shutter, samples, integrator }: Settings): number[] {
  if (shutter === 0 || integrator !== "path") return [0];
  const length = Math.min(samples, MAX_SHUTTER_SAMPLES);
  return Array.from({ length }, (_, instant) => shutter * ((instant + 0.5) / length - 0.5));
}

/** The fewest samples that the default noise threshold leaves on a surface. */
const FIRST_SWEEP_SAMPLES = 128;

/**
 * The sample counts at which each sweep over the shutter ends. A pixel can stop only then, when it has seen every instant
 * equally. Each sweep poses the scene anew, so they double in length.
 */
export function shutterSweeps({ shutter, samples, adaptive, noiseThreshold }: Omit<Settings, "exposure">): number[] {
  const ends: number[] = [];
  const mayStop = shutter > 0 && adaptive && noiseThreshold !== undefined;
  for (let end = FIRST_SWEEP_SAMPLES; mayStop && 1.5 * end <= samples; end *= 2) ends.push(end);
  return [...ends, samples];
}

/**
 * Everything that decides a frame's pixels, apart from its files. `still` is the same for every frame of a document,
 * and two frames with equal `still` and equal `movingAt` are the same picture.
 */
export function frameIdentity(document: SceneDocument): { still: string; movingAt: (frame: number) => number[] } {
  const tracks: Track<Numbers>[] = [];
  const settings = { ...document.settings, fps: undefined, duration: undefined };
  const drawn = { ...document, settings, title: undefined, $schema: undefined };
  const withoutTracks = replaceTracks(drawn, (track) => {
    tracks.push(track);
    return nanValue(track);
  });
  const still = JSON.stringify(withoutTracks);
  const instants = shutterOffsets(document.settings);
  function movingAt(frame: number): number[] {
    const numbers: number[] = [];
    for (const instant of instants) {
      for (const track of tracks) {
        const value = valueAt(track, (frame + instant) / document.settings.fps);
        if (typeof value === "number") numbers.push(value);
        else for (const part of value) numbers.push(part);
      }
    }
    return numbers;
  }
  return { still, movingAt };
}
