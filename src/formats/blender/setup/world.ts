import * as v from "valibot";
import type { Graph } from "../../../scene/graph.ts";
import type { SceneDocumentInput } from "../../../scene/index.ts";
import type { Vector } from "../../../scene/maths.ts";
import { atLeast, whole } from "../../../scene/schema/values.ts";
import { viewBytes } from "../../gltf/resources.ts";
import type { RenderSetup } from "../../model/types.ts";
import type { Extras } from "../extras.ts";
import { importGraph } from "../graph.ts";
import { constantEmission, influence } from "../lamps.ts";

const BLACK: Vector = [0, 0, 0];
const rgb = v.optional(v.strictTuple([atLeast(0), atLeast(0), atLeast(0)], "must be three numbers"));
const light = v.strictObject({ ...influence, sampled: v.boolean() });

type Sky = ReturnType<NonNullable<RenderSetup["world"]>>["sky"];

/** A graph of one colour that every ray sees becomes that colour, which any integrator can draw. */
function skyOf(graph: Graph, keys: v.InferOutput<typeof light>): Sky {
  const color = constantEmission(graph);
  const isPlain = color?.every((part) => part >= 0) && Object.values(keys.visibility).every(Boolean);
  return isPlain ? color! : { type: "graph", ...graph, ...keys };
}

export function worldSetup(extras: Extras): RenderSetup {
  const world = extras.at("world");
  const views = extras.file.json.bufferViews.length;
  const view = v.pipe(whole(0, Infinity), v.ltValue(views, `must be below ${views}, the number of bufferViews`));
  const written = world.parse(
    v.strictObject({
      color: rgb,
      backdrop: rgb,
      panorama: v.optional(view),
      graph: v.optional(v.unknown()),
      light: v.optional(light),
    }),
  );
  function sky(): Sky {
    const { panorama } = written;
    if (panorama !== undefined) {
      const file = world.at("panorama").image(() => viewBytes(panorama, extras.file), "the world");
      return file === undefined ? BLACK : { type: "image", file };
    }
    const color = world.at("color").moving(written.color ?? BLACK);
    if (!written.light) return color;
    const ofColor = { nodes: { color: { type: "emission", color, strength: 1 } }, surface: "color" };
    return skyOf(written.graph ? importGraph(world.at("graph"), ["surface"]) : ofColor, written.light);
  }
  function fog(): Pick<SceneDocumentInput, "fog"> {
    const { nodes, volume } = written.graph
      ? importGraph(world.at("graph"), ["volume"])
      : { nodes: {}, volume: undefined };
    return volume ? { fog: { nodes, volume } } : {};
  }
  const backdrop = (): SceneDocumentInput["backdrop"] =>
    written.backdrop && world.at("backdrop").moving(written.backdrop);
  return { world: () => ({ sky: sky(), ...fog(), backdrop: backdrop() }) };
}
