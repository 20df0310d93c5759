// The settings that several input nodes have.
import * as v from "valibot";
import { attributeName } from "../../../../src/scene/schema/attributes.ts";
import { whole } from "../../../../src/scene/schema/values.ts";

const MAX_RAYS = 128;

/** How many rays a node traces at each point. */
export const rayCount = (usual: number): v.GenericSchema<number | undefined, number> =>
  v.optional(whole(1, MAX_RAYS), usual);

/** The name of an attribute or a UV map. An empty one means the default. */
export const layerName = v.optional(attributeName, "");
