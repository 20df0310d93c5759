// Lists a scene's media, and runs their graphs at a point.
import type { Graph } from "../../../src/scene/graph.ts";
import { add, max, mul, neg, rebuild, record, select, termsOf, uint, ZERO, zeroIfNaN } from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import { toGraphSpace, toSceneSpace, type GraphPoint } from "../base/graph-point.ts";
import { CAMERA_RAY, withoutCaustics, type PathState } from "../base/path-state.ts";
import { NO_SHADER, weightedSum, type Shader } from "../base/shader.ts";
import type { Images } from "../base/texture.ts";
import { CLEAR_AIR, sumOfScatterers, type Coefficients } from "../base/volume.ts";
import { lookupTablesOf } from "../data/lookup-tables.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Entry, Table } from "../data/table.ts";
import { memoized } from "../data/tagged-table.ts";
import { graphProgram, type Results } from "../graph/dispatch.ts";
import { GraphEvaluator, type GraphSource } from "../graph/evaluator.ts";
import { lampPoint } from "../graph/free-point.ts";
import { GraphSet } from "../graph/graph-set.ts";
import { OF_OBJECT } from "../graph/points/attributes.ts";
import { objectsOf, type ObjectTables } from "../graph/points/object-tables.ts";
import { pointFromWorld } from "../graph/spaces.ts";
import { hasVolume, readsPath } from "../materials/index.ts";
import type { Grids } from "./grids.ts";

/** Its vectors are in the scene's space. */
export interface MediumPoint {
  position: Vec3;
  direction: Vec3;
  path?: PathState;
}

/** What graphs can read. */
export interface MediaSources {
  images: Images;
  objects: ObjectTables;
  grids: Grids;
}

type GraphInput = MediumPoint & Record<"medium" | "u", Float>;

/** A material's graph without its surface, so that media which differ only there share their code. */
const volumeOf = memoized(({ nodes, volume }: Graph): Graph => ({ nodes, volume }));

function coefficientsOf(shader: Shader, uPhase: Float): Coefficients {
  let sum = { scattering: ZERO, phase: CLEAR_AIR.phase, u: uPhase };
  for (const [{ scattering, phase }, weight] of shader.scatterers)
    sum = sumOfScatterers(sum, { scattering: max(0, mul(scattering, weight)), phase }, sum.u);
  const emission = add(shader.emission, shader.volumeEmission);
  return { scattering: sum.scattering, phase: sum.phase, extinction: max(0, zeroIfNaN(shader.extinction)), emission };
}

/** Each object that has a volume is a medium, and so is the fog, which comes last. */
export class Media {
  /** The number of each medium's object. */
  readonly owners: number[];
  readonly hasFog: boolean;
  readonly count: number;
  readonly coefficientsAt: (medium: Entry, point: MediumPoint, uPhase: Float) => Coefficients;
  readonly extinctionAt: (medium: Entry, point: MediumPoint) => Vec3;
  private readonly graphs: GraphSet;
  private readonly ownerTable: Table<{ owner?: number }>;

  constructor(
    private readonly data: SceneData,
    private readonly sources: MediaSources,
  ) {
    this.owners = objectsOf(data.staticScene).flatMap((placed, number) => (hasVolume(placed) ? number : []));
    this.hasFog = !!data.staticScene.pose.fog;
    this.count = this.owners.length + Number(this.hasFog);
    this.ownerTable = data.table(() => Array.from({ length: this.count }, (_, at) => ({ owner: this.owners[at] })));
    // The fog has no object, so it cannot share a material's code.
    const groupOf = (medium: number): string => (medium < this.owners.length ? "object" : "fog");
    this.graphs = new GraphSet(data, (posed) => this.graphsIn(posed), sources, lookupTablesOf(data), groupOf);
    const coefficients = this.program(CLEAR_AIR, coefficientsOf);
    const extinction = this.program(ZERO, (shader) => coefficientsOf(shader, 0).extinction);
    this.coefficientsAt = coefficients;
    this.extinctionAt = (medium, point) => extinction(medium, point, 0);
  }

  graphsIn(posed: PosedScene): Graph[] {
    const objects = objectsOf(posed);
    const { fog } = posed.pose;
    return [
      ...this.owners.map((owner) => volumeOf(objects[owner].material as Graph, 0)),
      ...(fog ? [volumeOf(fog, 0)] : []),
    ];
  }

  /** The object of a medium that is not the fog. */
  objectOf({ index, among }: Entry): Entry {
    const { owner } = this.ownerTable.at({ index, among });
    return { index: uint.fromFloat(owner), among: among.flatMap((medium) => this.owners[medium] ?? []) };
  }

  /** For each medium, whether its graph reads the position. Each shape is recorded apart, to see if it does. */
  findHeterogeneous(): boolean[] {
    const varies = new Array<boolean>(this.count);
    for (const shape of this.graphs.shapes) {
      const hasGrids = (medium: number): boolean => this.sources.grids.has(this.owners[medium]);
      for (const among of [true, false].map((wanted) => shape.owners.filter((each) => hasGrids(each) === wanted))) {
        let isRead = false;
        const position = new Proxy(ZERO, {
          get(parts, key) {
            isRead = true;
            return parts[key as never];
          },
        });
        const point = (): GraphPoint => this.pointIn({ index: among[0], among }, position, { direction: ZERO });
        if (among.length > 0) record(() => void new GraphEvaluator(shape.sourceAt(0), point()).root("volume"));
        for (const medium of among) varies[medium] = isRead;
      }
    }
    return varies;
  }

  /** `position` is in a graph's space. */
  private pointIn(medium: Entry, position: Vec3, { direction, path }: Omit<MediumPoint, "position">): GraphPoint {
    const { objects, grids } = this.sources;
    const incoming = toGraphSpace(neg(direction));
    const free = { position, normal: incoming, incoming };
    const own = { path: path ?? CAMERA_RAY, rayLength: 0 };
    if (medium.among[0] === this.owners.length) return lampPoint(this.data, free, own);
    const object = this.objectOf(medium);
    const space = objects.space(object);
    return lampPoint(
      this.data,
      { ...free, space },
      {
        ...own,
        get generated() {
          return objects.generated(object, position);
        },
        get objectRandom() {
          return objects.random(object);
        },
        attribute: (name) => grids.valueAt(object, name, () => toSceneSpace(pointFromWorld(space, position))),
        objectAttribute: (name) => objects.attribute(object, name),
      },
    );
  }

  /** Makes a procedure for each shape of graph, which gives results like `like`. */
  private program<T>(
    like: T,
    resultOf: (shader: Shader, u: Float) => T,
  ): (medium: Entry, point: MediumPoint, u: Float) => T {
    const passesPath = this.graphsIn(this.data.staticScene).some((graph) => readsPath(graph));
    const run = graphProgram<GraphInput>(this.graphs, (source: GraphSource, input, { owners }): Results => {
      const point = this.pointIn(
        { index: uint.fromFloat(input.medium), among: owners },
        toGraphSpace(input.position),
        input,
      );
      const { isFound, factor } = point.objectAttribute(OF_OBJECT.volumeDensity);
      const shader = new GraphEvaluator(source, point).root("volume");
      const result = resultOf(weightedSum(shader, select(isFound, factor, 1), NO_SHADER, 0), input.u);
      return { ...(termsOf(result, like) as object) };
    });
    return (medium, { position, direction, path = CAMERA_RAY }, u) => {
      const input = { position, direction, medium: uint.toFloat(medium.index), u };
      const results = run(medium, passesPath ? { ...input, path: withoutCaustics(path) } : input);
      return rebuild(
        like,
        termsOf(like).map((_, at) => results[at]),
      ) as T;
    };
  }
}
