import * as v from "valibot";
import { fogSchema } from "../graph.ts";
import { LIMITS } from "../limits.ts";
import { camera } from "./camera.ts";
import { pathSettings } from "./light-paths.ts";
import { light, sky } from "./lights.ts";
import { mark } from "./marks.ts";
import { material } from "./materials.ts";
import { sceneObject } from "./objects.ts";
import { animatedColor, atLeast, between, described, fileName, positive, share, whole } from "./values.ts";

export const SCENE_VERSION = 1;

const frameSide = whole(1, LIMITS.frameSidePixels);

export const settings = v.strictObject({
  width: v.optional(frameSide, 1280),
  height: v.optional(frameSide, 720),
  fps: v.optional(between(0.01, 1000), 30),
  duration: v.optional(described("Seconds. 0 is a still.", atLeast(0)), 0),
  integrator: v.optional(v.picklist(["whitted", "path", "flat"]), "whitted"),
  samples: v.optional(described("Camera rays a pixel.", whole(1, LIMITS.samples)), 4),
  bounces: v.optional(described("Rays that may follow the first hit.", whole(0, LIMITS.bounces)), 5),
  lightsLastHit: v.optional(described("When false, a path that runs out of bounces ends in black.", v.boolean()), true),
  clamp: v.optional(
    described("The most light that one sample may bring by way of a bounce.", v.nullable(positive)),
    null,
  ),
  adaptive: v.optional(described("Stops sampling a pixel once its noise is too faint to see.", v.boolean()), true),
  shutter: v.optional(described("The share of a frame's time over which motion is blurred.", share), 0),
  depthBias: v.optional(
    described("Orders triangles that lie in one plane: fronts over backs, decals over walls.", v.boolean()),
  ),
  transparent: v.optional(described("Leaves the sky out of the picture. It still gives light.", v.boolean()), false),
  denoise: v.optional(v.boolean(), false),
  exposure: v.optional(described("Stops of brightness added.", between(-64, 64)), 0),
  tonemap: v.optional(v.picklist(["none", "neutral", "agx", "filmic", "lut"]), "none"),
  lut: v.optional(fileName("The look-up table for the tonemap 'lut'")),
  seed: v.optional(whole(0, 0xffff_ffff), 0),
  transfer: v.optional(described("The curve from light to bytes.", v.picklist(["srgb", "gamma2", "linear"])), "srgb"),
  lift: v.optional(described("Added to every pixel before the transfer curve.", share), 0),
  ...pathSettings,
});

export const sceneDocument = v.strictObject({
  $schema: v.optional(v.string()),
  version: v.literal(SCENE_VERSION, `must be ${SCENE_VERSION}, the scene version that this Tabfarm reads`),
  title: v.optional(v.string()),
  settings: v.optional(settings, {}),
  camera,
  sky: v.optional(described("What a ray that hits nothing sees.", sky), 0),
  backdrop: v.optional(described("What the camera sees in place of the sky.", animatedColor)),
  fog: v.optional(described("A shader graph whose volume fills all space.", fogSchema)),
  ambient: v.optional(described("Light that reaches every 'phong' surface.", animatedColor), 0),
  lights: v.optional(v.pipe(v.array(light), v.maxLength(LIMITS.lights, `the limit is ${LIMITS.lights} lights`)), []),
  materials: v.optional(v.record(v.string(), material), {}),
  objects: v.array(sceneObject),
  marks: v.optional(
    described(
      "Lines, arrows and dots that only the camera sees.",
      v.pipe(v.array(mark), v.maxLength(LIMITS.marks, `the limit is ${LIMITS.marks} marks`)),
    ),
  ),
});

/** A scene as it is written. */
export type SceneDocumentInput = v.InferInput<typeof sceneDocument>;
/** A valid scene with its defaults filled in. It is still plain JSON, and valid as input. */
export type SceneDocument = v.InferOutput<typeof sceneDocument>;
export type Settings = SceneDocument["settings"];

/** All that is needed to draw any frame. */
export interface Scene {
  document: SceneDocument;
  /** The still-compressed bytes of each file that the document names. */
  files: ReadonlyMap<string, Uint8Array>;
}
