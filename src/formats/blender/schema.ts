// A node tree as the Blender add-on writes it, in Blender's own names.
import * as v from "valibot";
import { number, whole } from "../../scene/schema/values.ts";

const socketType = v.picklist(["VALUE", "INT", "BOOLEAN", "RGBA", "VECTOR"]);
/** The types of the group sockets that it passes through, in order. */
const via = v.optional(v.array(socketType), []);
const link = v.object({ node: whole(0, Number.MAX_SAFE_INTEGER), output: v.string(), via });
/** It takes the place of what the input has when it is not linked, such as a texture's coordinates. */
const overrides = v.optional(v.boolean());
const scalar = v.object({ type: v.picklist(["VALUE", "INT", "BOOLEAN"]), value: number, via, overrides });
const parts = v.pipe(v.array(number), v.minLength(2, "must be two numbers or more"));
const constant = v.variant("type", [
  scalar,
  v.object({ type: v.picklist(["RGBA", "VECTOR"]), value: parts, via, overrides }),
]);
const source = v.nullable(v.lazy((input) => (input instanceof Object && "node" in input ? link : constant)));

const node = v.object({
  type: v.string(),
  name: v.string(),
  properties: v.record(v.string(), v.unknown()),
  inputs: v.record(v.string(), source),
  texts: v.optional(v.record(v.string(), v.string()), {}),
});

export const nodeTree = v.object({
  name: v.optional(v.string(), "Nodes"),
  nodes: v.array(node),
  outputs: v.record(v.string(), source),
});

/** Where a menu or a mute is animated, there are further trees. `shown` is 0 for the first, and 1 for the next. */
export const variants = v.object({ variants: v.optional(v.array(v.unknown()), []), shown: v.optional(number, 0) });

export type NodeTree = v.InferOutput<typeof nodeTree>;
export type BlenderNode = v.InferOutput<typeof node>;
export type SocketSource = v.InferOutput<typeof source>;
export type SocketType = v.InferOutput<typeof socketType>;
