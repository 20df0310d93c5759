// A material of the Blender add-on.
import * as v from "valibot";
import type { Graph } from "../../scene/graph.ts";
import type { GltfFile } from "../gltf/file.ts";
import type { Motion } from "../gltf/motion.ts";
import type { ModelMaterial } from "../model/types.ts";
import { Extras } from "./extras.ts";
import { importGraph } from "./graph.ts";

const FIRST_VERSION_WITH_GRAPHS = 2;
const METHODS = { DISPLACEMENT: "displacement", BOTH: "both" } as const;

const settings = v.object({ displacement_method: v.optional(v.picklist(["BUMP", "DISPLACEMENT", "BOTH"]), "BUMP") });

const shaderAlone = (type: string): Graph => ({ nodes: { [type]: { type } }, surface: type });

/** Undefined unless the add-on wrote the material as a graph. With no index, it is what Cycles gives a bare mesh. */
export function blenderMaterial(index: number | undefined, file: GltfFile, motion: Motion): ModelMaterial | undefined {
  const extras = new Extras(file, motion, ["materials", index ?? 0, "extras", "tabfarm", "graph"]);
  if (index === undefined) {
    const hasGraphs = (file.json.extras.tabfarm?.version ?? 0) >= FIRST_VERSION_WITH_GRAPHS;
    return hasGraphs ? { type: "graph", ...shaderAlone(extras.isBefore(5) ? "diffuse" : "principled") } : undefined;
  }
  if (!extras.isWritten) return undefined;
  const graph = importGraph(extras);
  const { displacement_method: method } = extras.parse(settings);
  return {
    type: "graph",
    ...graph,
    ...(graph.displacement && method !== "BUMP" && { displacementMethod: METHODS[method] }),
  };
}
