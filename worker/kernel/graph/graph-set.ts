// A scene's graphs, grouped by shape. Graphs of one shape share their code, and differ by a row of a table.
import { floatsIn, loadField, uint, type Float, type Vec3 } from "../../lanes/index.ts";
import type { Constants } from "../base/material.ts";
import type { NodeHost } from "../base/node.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Row, Table } from "../data/table.ts";
import { memoized } from "../data/tagged-table.ts";
import { tabulator } from "../materials/tabulate.ts";
import type { GraphSource } from "./evaluator.ts";
import { shapeOf, typeOf, usedNodes } from "./links.ts";
import { isLink, type Graph } from "./schema.ts";

/** A larger table is shared only if a node gives the very same array again. */
const MAX_COMPARED_WORDS = 4096;

/** Gives the graph of each owner, such as a surface or a lamp, if it has one. */
export type GraphsOf = (posed: PosedScene) => (Graph | undefined)[];

export interface GraphShape {
  /** The owners whose graphs have this shape. */
  owners: number[];
  sourceAt(row: Float): GraphSource;
}

/** One of the distinct graphs of a shape. */
interface Member {
  /** Its first owner, by which it is found in any pose. */
  owner: number;
  names: string[];
  /** For each of those nodes that has a table, where that starts, in groups of four words. */
  tables: (number | undefined)[];
}

/** An owner's shape, and its row among that shape's graphs. */
type Place = { shape?: number; row?: number };

export class GraphSet {
  readonly shapes: GraphShape[];
  readonly places: Table<Place>;
  private readonly graphsOf: GraphsOf;
  private readonly host: NodeHost;
  private readonly storedTables = new Map<string | Float32Array, number>();

  /** Owners share code only if `groupOf` gives the same for them. */
  constructor(
    readonly data: SceneData,
    graphsOf: GraphsOf,
    host: Omit<NodeHost, "tabulator">,
    private readonly constants: Constants,
    groupOf: (owner: number) => string = () => "",
  ) {
    this.host = { ...host, tabulator };
    const cached = memoized(graphsOf);
    this.graphsOf = (posed) => cached(posed, 0);
    const groups = new Map<string, { shape: number; members: Member[]; owners: number[] }>();
    const placeOf = memoized((graph: Graph, owner) => {
      const key = groupOf(owner) + shapeOf(graph);
      if (!groups.has(key)) groups.set(key, { shape: groups.size, members: [], owners: [] });
      const group = groups.get(key)!;
      const names = usedNodes(graph);
      const tables = names.map((name) => this.storeTable(owner, name));
      return { group, row: group.members.push({ owner, names, tables }) - 1 };
    });
    const places = this.graphsOf(data.staticScene).map((graph, owner) => {
      if (!graph) return {};
      const { group, row } = placeOf(graph, owner);
      group.owners.push(owner);
      return { shape: group.shape, row };
    });
    this.places = data.table<Place>(() => places);
    this.shapes = [...groups.values()].map(({ members, owners }) => ({ owners, sourceAt: this.sourceOf(members) }));
  }

  /** Equal tables that are not animated are stored once. */
  private storeTable(owner: number, name: string): number | undefined {
    const tableIn = (posed: PosedScene): Float32Array | undefined => {
      const node = this.graphsOf(posed)[owner]!.nodes[name];
      return typeOf(node).table?.(node, this.host);
    };
    const table = tableIn(this.data.staticScene);
    if (!table) return undefined;
    if (table.some(Number.isNaN)) {
      const fill = (words: Uint32Array, posed: PosedScene): void => floatsIn(words).set(tableIn(posed)!);
      return this.data.block("tables", table.length, true, fill).start / 4;
    }
    const key = table.length > MAX_COMPARED_WORDS ? table : table.join();
    if (!this.storedTables.has(key)) this.storedTables.set(key, this.data.constants(table).start / 4);
    return this.storedTables.get(key);
  }

  /** A column is named by its node's number, and by what it holds of that node. */
  private rowOf(graph: Graph, { names, tables }: Member): Row {
    const row: Row = {};
    names.forEach((name, number) => {
      const node = graph.nodes[name];
      const type = typeOf(node);
      for (const [key, { fallback }] of Object.entries(type.inputs)) {
        if (typeof fallback === "function" || isLink(node[key])) continue;
        row[`${number} input ${key}`] = (node[key] ?? fallback) as Row[string];
      }
      for (const [key, cell] of Object.entries<Row[string]>(type.row?.(node, this.host) ?? {}))
        row[`${number} row ${key}`] = cell;
      row[`${number} table`] = tables[number];
    });
    return row;
  }

  private sourceOf(members: Member[]): GraphShape["sourceAt"] {
    const rowOf = memoized((graph: Graph, member) => this.rowOf(graph, members[member]));
    const table = this.data.table((posed) =>
      members.map(({ owner }, member) => rowOf(this.graphsOf(posed)[owner]!, member)),
    );
    const graph = this.graphsOf(this.data.staticScene)[members[0].owner]!;
    const numbers = new Map(members[0].names.map((name, number) => [name, number]));
    return (row) => {
      const fields: Record<string, unknown> = table.at({ index: uint.fromFloat(row), among: table.allRows });
      const column = (name: string, what: string): unknown => fields[`${numbers.get(name)} ${what}`];
      return {
        graph,
        constant: (name, input) => column(name, `input ${input}`) as Float | Vec3,
        context: (name) => ({
          row: new Proxy({}, { get: (_, key: string) => column(name, `row ${key}`) }),
          table: (group, offset) => {
            const index = uint.add(group, uint.fromFloat(column(name, "table") as Float));
            return loadField(table.block.buffer, uint.shiftLeft(index, 2), offset);
          },
          images: this.host.images,
          constants: this.constants,
          isEstimate: false,
        }),
      };
    };
  }
}
