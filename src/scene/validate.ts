import * as v from "valibot";
import { withMaterialTypes } from "./default-materials.ts";
import { graphErrors, shapeOf, usedNodes } from "./graph.ts";
import { LIMITS } from "./limits.ts";
import { length, minus } from "./maths.ts";
import { frameCount } from "./pose.ts";
import { sceneDocument, type SceneDocument, type Settings } from "./schema/document.ts";
import { pathSettings } from "./schema/light-paths.ts";
import { isLamp } from "./schema/lights.ts";
import { distinctRules } from "./schema/linking.ts";
import { MATERIALS_OF } from "./schema/materials.ts";
import { isRecord } from "./schema/values.ts";
import { formatJsonPath, graphUses, materialUses, objectsOf, type JsonPath } from "./walk.ts";

export interface SceneError {
  path: JsonPath;
  cause: string;
}

export class InvalidSceneError extends Error {
  constructor(readonly errors: SceneError[]) {
    super(errors.map(({ path, cause }) => `${formatJsonPath(path)}: ${cause}`).join("\n"));
    this.name = "InvalidSceneError";
  }
}

/** Rewords a schema issue for the person who wrote the file. */
export function sceneErrorOf(issue: v.BaseIssue<unknown>): SceneError {
  const path = (issue.path ?? []).map((step) => step.key as string | number);
  if (issue.expected === "never" && issue.type === "strict_object") return { path, cause: "is not a known key" };
  if (issue.received === "undefined") return { path, cause: "is missing" };
  if (!issue.message.startsWith("Invalid")) return { path, cause: issue.message };
  const expected = issue.expected?.replace(/[()]| \| undefined/g, "").replaceAll(" | ", ", ") ?? "another value";
  return { path, cause: `expected ${expected} but found ${issue.received.slice(0, 60)}` };
}

/** Runs before the schema, which recurses and would do the very work that these limits prevent. */
function sizeErrors(input: unknown): SceneError[] {
  let level: unknown[] = isRecord(input) && Array.isArray(input.objects) ? input.objects : [];
  for (let depth = 0, count = 0; level.length > 0; depth++) {
    count += level.length;
    if (count > LIMITS.objects) return [{ path: ["objects"], cause: `the limit is ${LIMITS.objects} objects` }];
    if (depth > LIMITS.groupDepth)
      return [{ path: ["objects"], cause: `groups nest at most ${LIMITS.groupDepth} deep` }];
    level = level.flatMap((item): unknown[] => (isRecord(item) && Array.isArray(item.children) ? item.children : []));
  }
  return [];
}

function* idErrors(document: SceneDocument): Generator<SceneError> {
  const objects = objectsOf(document);
  const ids = new Set<string | undefined>([undefined]);
  for (const { object, path } of objects) {
    if (object.id !== undefined && ids.has(object.id)) yield { path: [...path(), "id"], cause: "is used twice" };
    ids.add(object.id);
  }
  const unknown = (path: JsonPath, id?: string): SceneError => ({
    path,
    cause: `no object has the id ${JSON.stringify(id)}`,
  });
  if (!ids.has(document.camera.parent)) yield unknown(["camera", "parent"], document.camera.parent);
  for (const list of ["lights", "marks"] as const) {
    for (const [index, { parent }] of (document[list] ?? []).entries()) {
      if (!ids.has(parent)) yield unknown([list, index, "parent"], parent);
    }
  }
  for (const { object, path } of objects) {
    const lost = object.type === "mesh" && object.skin?.find(({ id }) => !ids.has(id));
    if (lost) yield unknown([...path(), "skin"], lost.id);
  }
}

const givenKeys = (part: Record<string, unknown>, keys: string[]): string[] =>
  keys.filter((key) => part[key] !== undefined);

function* pathOnlyErrors(document: SceneDocument): Generator<SceneError> {
  const { settings, camera, lights } = document;
  if (settings.integrator === "path") return;
  const cause = 'needs "path" as settings.integrator';
  if (settings.shutter > 0) yield { path: ["settings", "shutter"], cause };
  for (const key of givenKeys(settings, Object.keys(pathSettings))) yield { path: ["settings", key], cause };
  if (document.fog) yield { path: ["fog"], cause };
  for (const key of givenKeys(camera, ["lens", "far", "panorama"])) yield { path: ["camera", key], cause };
  for (const { object, path } of objectsOf(document)) {
    if ("visibility" in object && object.visibility) yield { path: [...path(), "visibility"], cause };
  }
  for (const [index, light] of lights.entries()) {
    if (light.type === "area" || isLamp(light)) yield { path: ["lights", index], cause };
  }
}

function* flatErrors(document: SceneDocument): Generator<SceneError> {
  if (document.settings.integrator !== "flat") return;
  const cause = 'needs "whitted" or "path" as settings.integrator: "flat" paints drawings on one colour';
  if (document.backdrop === undefined && "type" in document.sky) yield { path: ["sky"], cause };
  if (document.marks) yield { path: ["marks"], cause };
  for (const { object, path } of objectsOf(document)) {
    if (object.type !== "drawing" && object.type !== "group") yield { path: [...path(), "type"], cause };
  }
}

function* errorsInGraphs(document: SceneDocument): Generator<SceneError> {
  const shapes = new Set<string>();
  let recordedNodes = 0;
  for (const { path, graph } of graphUses(document)) {
    const errors = graphErrors(graph);
    yield* errors.map((error) => ({ ...error, path: [...path, ...error.path] }));
    if (errors.length > 0 || shapes.size === shapes.add(shapeOf(graph)).size) continue;
    recordedNodes += usedNodes(graph).length;
    if (recordedNodes > LIMITS.recordedNodes) {
      yield { path, cause: `the limit is ${LIMITS.recordedNodes} nodes in all of a scene's different graphs` };
      return;
    }
  }
}

function* linkingErrors(document: SceneDocument): Generator<SceneError> {
  const emitters = objectsOf(document).flatMap(({ object }) => object.visibility ?? []);
  if (distinctRules([...emitters, ...document.lights.filter(isLamp)]).length > LIMITS.linkRules)
    yield { path: ["lights"], cause: `the limit is ${LIMITS.linkRules} different rules for receivers and blockers` };
}

function* crossFieldErrors(document: SceneDocument): Generator<SceneError> {
  const { settings, camera, materials } = document;
  if (frameCount(settings) > LIMITS.frames) {
    yield { path: ["settings", "duration"], cause: `the limit is ${LIMITS.frames} frames` };
  }
  const { position, target } = camera;
  if (Array.isArray(position) && Array.isArray(target) && length(minus(position, target)) === 0) {
    yield { path: ["camera", "target"], cause: "is the camera's own position, so there is no way to look" };
  }
  if (settings.tonemap === "lut" && settings.lut === undefined) {
    yield { path: ["settings", "tonemap"], cause: 'is "lut", which needs settings.lut' };
  }
  if (document.marks && camera.type === "perspective" && camera.panorama) {
    yield { path: ["marks"], cause: "cannot be drawn in a panorama" };
  }
  yield* idErrors(document);
  yield* pathOnlyErrors(document);
  yield* flatErrors(document);
  yield* linkingErrors(document);
  const drawable: readonly string[] = MATERIALS_OF[settings.integrator];
  for (const { path, material } of materialUses(document)) {
    if (typeof material === "string") {
      if (!Object.hasOwn(materials, material))
        yield { path, cause: `no material is named ${JSON.stringify(material)}` };
    } else if (!drawable.includes(material.type)) {
      const cause = `the ${settings.integrator} integrator draws ${drawable.join(", ")}, not ${material.type}`;
      yield { path: [...path, "type"], cause: `${cause}; change this or settings.integrator` };
    }
  }
}

function throwIfAny(errors: SceneError[]): void {
  if (errors.length > 0) throw new InvalidSceneError(errors);
}

/** Checks untrusted data and fills in the defaults. Throws `InvalidSceneError`. */
export function validateScene(input: unknown): SceneDocument {
  throwIfAny(sizeErrors(input));
  const result = v.safeParse(sceneDocument, withMaterialTypes(input), { abortPipeEarly: true });
  if (!result.success) throw new InvalidSceneError(result.issues.map(sceneErrorOf));
  throwIfAny([...crossFieldErrors(result.output), ...errorsInGraphs(result.output)]);
  return result.output;
}

/** Overrides settings; an undefined one leaves the scene's own. Throws `InvalidSceneError`. */
export function withSettings(document: SceneDocument, overrides: Partial<Settings>): SceneDocument {
  const given = Object.entries<unknown>(overrides).filter(([, value]) => value !== undefined);
  const own = { ...document.settings };
  // These two qualify a setting, and would undo what is asked of it.
  if (overrides.clamp === null) delete own.directClamp;
  if (overrides.transparent !== undefined) delete own.opaqueSky;
  const { settings } = validateScene({
    version: document.version,
    camera: { position: [0, 0, 1] },
    objects: [],
    settings: { ...own, ...Object.fromEntries(given) },
  });
  const changed = { ...document, settings };
  throwIfAny([...crossFieldErrors(changed)]);
  return changed;
}
