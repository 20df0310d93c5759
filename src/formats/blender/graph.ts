// Turns one of Blender's node trees into a shader graph.
import { NODE_TYPES, type Graph, type GraphNode } from "../../scene/graph.ts";
import { LIMITS } from "../../scene/index.ts";
import { mapAnimated } from "../model/animated.ts";
import { quoted } from "../report.ts";
import { byNames } from "./by-names.ts";
import { constantOf } from "./constants.ts";
import type { Extras } from "./extras.ts";
import { socketOf, typeOf } from "./names.ts";
import type { InputKind, NodeConverter, NodeImport } from "./nodes/converter.ts";
import * as registry from "./nodes/registry.ts";
import { withTextureMapping } from "./nodes/texture-mapping.ts";
import { nodeTree, variants, type NodeTree, type SocketSource, type SocketType } from "./schema.ts";

const CONVERTERS = new Map(Object.entries(registry as Record<string, NodeConverter>));

/** Gives the link to the output socket with an identifier. */
type Outputs = (identifier: string) => string | undefined;

/** Nodes that give their input as another type, by the type of the socket that they stand for. */
const CONVERSIONS: Record<SocketType, (link: string) => GraphNode> = {
  VALUE: (value) => ({ type: "value", value }),
  INT: (value) => ({ type: "math", operation: "trunc", value }),
  BOOLEAN: (value) => ({ type: "math", operation: "greater-than", value, value2: 0 }),
  RGBA: (color) => ({ type: "color", color }),
  VECTOR: (vector) => ({ type: "vector-math", operation: "add", vector, vector2: [0, 0, 0] }),
};

const isLinked = (source?: SocketSource): boolean => !!source && ("node" in source || !!source.overrides);

/** The nodes of a graph, each under a name of its own. */
class NodeList {
  readonly nodes: Graph["nodes"] = {};
  count = 0;

  add(node: GraphNode, label: string): string {
    const name = `${label.replace(/[.#]/g, " ")} ${++this.count}`;
    this.nodes[name] = Object.fromEntries(Object.entries(node).filter(([, value]) => value !== undefined)) as GraphNode;
    return name;
  }
}

class TreeImporter {
  private readonly tree: NodeTree;
  private readonly converted = new Map<number, Outputs>();
  /** The nodes that are being converted, each of which reads the next. */
  private readonly chain: number[] = [];

  constructor(
    private readonly extras: Extras,
    private readonly list: NodeList,
  ) {
    this.tree = extras.parse(nodeTree);
  }

  root(identifier: string, kind: InputKind): string | undefined {
    const link = this.input(this.tree.outputs[identifier], this.extras.at("outputs", identifier), kind);
    return typeof link === "string" ? link : undefined;
  }

  /** `place` is where the source is written. */
  private input(source: SocketSource | undefined, place: Extras, kind: InputKind): unknown {
    if (!source) return undefined;
    if ("node" in source) {
      const link = this.outputsOf(source.node, place)(source.output);
      return link && source.via.reduce((last, type) => this.add(CONVERSIONS[type](last), "group"), link);
    }
    if (kind === "shader") return this.add({ type: "emission", color: constantOf(source, place, "color") }, "color");
    const value = constantOf(source, place, kind);
    if (!source.overrides) return value;
    return this.add(kind === "float" ? { type: "value", value } : { type: "color", color: value }, "group");
  }

  private add(node: GraphNode, label: string): string {
    if (this.list.count >= LIMITS.graphNodes) throw this.error(`has more than ${LIMITS.graphNodes} nodes`);
    return this.list.add(node, label);
  }

  private error(cause: string): Error {
    return this.extras.error(`${quoted(this.tree.name)} ${cause}`);
  }

  private outputsOf(number: number, place: Extras): Outputs {
    const { nodes } = this.tree;
    if (number >= nodes.length) throw place.at("node").error(`must be below ${nodes.length}, the number of nodes`);
    if (!this.converted.has(number)) {
      if (this.chain.includes(number)) throw this.error(`has a cycle through the node ${quoted(nodes[number].name)}`);
      if (this.chain.push(number) > LIMITS.graphDepth)
        throw this.error(`has a chain of more than ${LIMITS.graphDepth} nodes`);
      this.converted.set(number, this.convert(number));
      this.chain.pop();
    }
    return this.converted.get(number)!;
  }

  private convert(number: number): Outputs {
    const written = this.tree.nodes[number];
    const extras = this.extras.at("nodes", number);
    const redirected = new Map<string, string>();
    const source: NodeImport = {
      written,
      extras,
      byNames: (type = typeOf(written), skipped = []) => byNames(source, type, skipped),
      input: (identifier, kind) => this.input(written.inputs[identifier], extras.at("inputs", identifier), kind),
      isLinked: (identifier) => isLinked(written.inputs[identifier]),
      add: (node) => this.add(node, written.name),
      redirect: (identifier, link) => void redirected.set(identifier, link),
      warn: (message) => extras.file.warn(`${this.tree.name}: in the node ${quoted(written.name)}, ${message}`),
    };
    const node = CONVERTERS.has(written.type) ? CONVERTERS.get(written.type)!(source) : source.byNames();
    const type = node && NODE_TYPES.get(node.type);
    if (node && !type) extras.file.warn(`${this.tree.name}: the node ${quoted(written.name)} is left out`);
    const name = type && source.add(withTextureMapping(node, source));
    const outputs = Object.keys(type?.outputs ?? {});
    return (identifier) => {
      if (redirected.has(identifier) || !name) return redirected.get(identifier);
      if (outputs.includes(socketOf(identifier))) return `${name}.${socketOf(identifier)}`;
      if (outputs.length === 1) return name;
      source.warn(`the output ${quoted(identifier)} is left out`);
    };
  }
}

/** Reads the graph that the add-on wrote at this place, for a material, a lamp or a world. */
export function importGraph(extras: Extras, roots: ("surface" | "volume")[] = ["surface", "volume"]): Graph {
  const list = new NodeList();
  const switching = extras.parse(variants);
  const shown = extras.at("shown").moving(switching.shown);
  const first = new TreeImporter(extras, list);
  const others = switching.variants.map((_, index) => new TreeImporter(extras.at("variants", index), list));
  const switched = (identifier: string): string | undefined =>
    others.reduce(
      (shader, tree, index) => {
        const shader2 = tree.root(identifier, "shader");
        const factor = mapAnimated(shown, (number) => Number(number === index + 1));
        return (shader ?? shader2) && list.add({ type: "mix-shader", factor, shader, shader2 }, "switch");
      },
      first.root(identifier, "shader"),
    );
  const surface = roots.includes("surface") ? switched("Surface") : undefined;
  const volume = roots.includes("volume") ? switched("Volume") : undefined;
  const displacement = first.root("Displacement", "vector");
  return {
    nodes: list.nodes,
    ...(surface && { surface }),
    ...(volume && { volume }),
    ...(displacement && { displacement }),
  };
}
