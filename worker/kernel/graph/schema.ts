// A shader graph in a scene document. A node's keys are its `type`, its settings and its inputs.
import * as v from "valibot";
import { animated, animatedNumber, animatedVector, color, described } from "../../../src/scene/schema/values.ts";
import { isRecord, oneOf, vector } from "../../../src/scene/schema/values.ts";
import type { InputSocket } from "../base/node.ts";
import { NODE_TYPES } from "./node-types.ts";

export type GraphNode = { type: string } & Record<string, unknown>;

/** What each link that leaves a graph carries. */
export const ROOTS = { surface: "shader", volume: "shader", displacement: "vector" } as const;

export type Graph = { nodes: Record<string, GraphNode> } & Partial<Record<keyof typeof ROOTS, string>>;

/** A text that starts with # is a colour. */
export const isLink = (value: unknown): value is string => typeof value === "string" && !value.startsWith("#");

export const link = described('The name of a node, or "node.output".', v.string());
const nodeName = v.pipe(v.string(), v.regex(/^[^.#][^.]*$/, "a node's name has no dot, and does not start with #"));

const linkOr = (value: v.GenericSchema): v.GenericSchema => oneOf([value, link], (input) => Number(isLink(input)));
export const INPUT_SCHEMAS = {
  float: linkOr(animatedNumber),
  // Unlike other colours, one in a graph may be negative.
  color: linkOr(animated(oneOf([vector, color], (input) => Number(!Array.isArray(input))))),
  vector: linkOr(animatedVector),
  shader: link,
};

const inputSchemaOf = ({ kind, fallback }: InputSocket): v.GenericSchema =>
  v.optional(typeof fallback === "function" ? link : INPUT_SCHEMAS[kind]);

function nodeSchemaOf(type: string): v.StrictObjectSchema<{ type: v.GenericSchema<string> }, undefined> {
  const { inputs, settings, data } = NODE_TYPES.get(type)!;
  const sockets = Object.entries(inputs).map(([name, socket]) => [name, inputSchemaOf(socket)] as const);
  return v.strictObject({ type: v.literal(type), ...settings, ...data, ...Object.fromEntries(sockets) });
}

/** A node's schema is built when a document first has that type, since building them all would slow every start. */
const nodeSchemas = new Map<string, v.GenericSchema>();

const node = v.lazy((input) => {
  const type = isRecord(input) ? String(input.type) : "";
  if (!NODE_TYPES.has(type)) return v.variant("type", [...NODE_TYPES.keys()].sort().map(nodeSchemaOf));
  if (!nodeSchemas.has(type)) nodeSchemas.set(type, nodeSchemaOf(type));
  return nodeSchemas.get(type)!;
}) as v.GenericSchema<GraphNode, GraphNode>;

export const graphSchema = {
  nodes: described("The nodes of a shader graph, by name.", v.record(nodeName, node)),
  surface: v.optional(link),
};

export const fogSchema = v.strictObject({ nodes: graphSchema.nodes, volume: link });
