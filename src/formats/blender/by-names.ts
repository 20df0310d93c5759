// Carries a node's properties and inputs to the keys that have their names.
import * as v from "valibot";
import { NODE_TYPES, type GraphNode } from "../../scene/graph.ts";
import { isTrack, mapAnimated, type Animated } from "../model/animated.ts";
import { choiceOf, keyOf, socketOf } from "./names.ts";
import type { NodeImport } from "./nodes/converter.ts";

const firstIssue = (schema: v.GenericSchema, value: unknown): v.BaseIssue<unknown> | undefined =>
  v.safeParse(schema, value, { abortEarly: true }).issues?.[0];

/** Blender takes typed and driven numbers far outside a slider's range. */
function withinRange(value: number, schema: v.GenericSchema): number {
  const issue = firstIssue(schema, value);
  return issue?.type === "min_value" || issue?.type === "max_value" ? (issue.requirement as number) : value;
}

function propertyOf({ written, extras, warn }: NodeImport, name: string, schema: v.GenericSchema): unknown {
  const own = written.properties[name];
  const label = name.replaceAll("_", " ");
  // Free text, such as a UV map's name, is valid as it stands.
  const candidates = typeof own === "string" ? [own, choiceOf(own)] : [extras.at("properties", name).withTracks(), own];
  for (const [index, candidate] of candidates.entries()) {
    const value =
      typeof own === "number"
        ? mapAnimated(candidate as Animated<number>, (each) => withinRange(each, schema))
        : candidate;
    if (firstIssue(schema, value)) continue;
    if (index > 0 && isTrack(candidates[0] as Animated<number>)) warn(`the animation of its ${label} is left out`);
    if (typeof value === "number" && value !== own) warn(`its ${label} of ${own as number} became ${value}`);
    return value;
  }
  warn(`its ${label} cannot be ${JSON.stringify(own)?.slice(0, 60)}, and has its default`);
}

export function byNames(source: NodeImport, type: string, skipped: string[] = []): GraphNode {
  const { written, extras, input, isLinked } = source;
  const node: GraphNode = { type };
  const { inputs = {}, settings, data } = NODE_TYPES.get(type) ?? {};
  const schemas: Record<string, v.GenericSchema> = { ...settings, ...data };
  for (const [name, value] of Object.entries(written.properties)) {
    if (skipped.includes(name)) continue;
    const key = keyOf(name);
    if (Object.hasOwn(schemas, key)) node[key] = propertyOf(source, name, schemas[key]);
    else if (Object.hasOwn(inputs, key) && typeof value !== "string")
      node[key] = extras.at("properties", name).withTracks();
  }
  for (const identifier of Object.keys(written.inputs)) {
    const key = socketOf(identifier);
    if (skipped.includes(identifier)) continue;
    // A socket that holds a name is a setting.
    const text = written.texts[identifier] as string | undefined;
    if (text !== undefined && Object.hasOwn(schemas, key)) node[key] = text;
    if (!Object.hasOwn(inputs, key)) continue;
    const { kind, fallback } = inputs[key];
    if (typeof fallback !== "function" || isLinked(identifier)) node[key] = input(identifier, kind);
  }
  return node;
}
