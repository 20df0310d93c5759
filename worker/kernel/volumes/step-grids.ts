// For each object whose medium varies in space, a coarse grid of the step that ray marching may take.
import { abs, add, along, clamp, floatsIn, floor, ge, loadFloat, loop, lt, mul, or } from "../../lanes/index.ts";
import { sub, uint, variable, when, zeroIfNaN } from "../../lanes/index.ts";
import type { Block, Float, Vec3 } from "../../lanes/index.ts";
import { toGraphSpace } from "../base/graph-point.ts";
import type { Ray } from "../base/ray.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Entry, Table } from "../data/table.ts";
import { isAnimated } from "../graph/estimate.ts";
import { objectsOf, type ObjectTables } from "../graph/points/object-tables.ts";
import type { Media, MediaSources } from "./media.ts";
import { surveyorOf, type Surveyor } from "./survey.ts";

/** The cells along a box. Many media get fewer each, so that surveying them all takes a bounded time. */
const SIDES = [32, 16, 8, 4];
const MAX_CELLS = 1 << 17;
const MAX_JOINED_STEPS = 8;

export class StepGrids {
  private readonly side: number;
  private readonly block: Block;
  private readonly places: Table<{ place?: number }>;

  /** `surveyed` lists the media that get a grid. */
  constructor(
    data: SceneData,
    private readonly media: Media,
    private readonly objects: ObjectTables,
    sourcesFor: (data: SceneData) => MediaSources,
    surveyed: number[],
  ) {
    const { staticScene } = data;
    this.side = SIDES.find((side) => side * side * side * surveyed.length <= MAX_CELLS) ?? SIDES.at(-1)!;
    const cells = this.side * this.side * this.side;
    const places = new Map(surveyed.map((medium, place) => [medium, place]));
    this.places = data.table(() => Array.from({ length: media.count }, (_, medium) => ({ place: places.get(medium) })));

    /** All that each medium's survey depends on. */
    function inputsIn(posed: PosedScene): unknown[] {
      const graphs = media.graphsIn(posed);
      const placed = objectsOf(posed);
      return surveyed.map((medium) => {
        const { toWorld, attributes, grids } = placed[media.owners[medium]];
        return [graphs[medium], toWorld, attributes, grids && Math.floor(grids.step)];
      });
    }
    const changes = isAnimated(inputsIn(staticScene));
    let surveyor: Surveyor | undefined = surveyorOf(staticScene.pose, sourcesFor, surveyed, this.side);
    const lastInputs: string[] = [];
    this.block = data.block("tables", cells * surveyed.length, changes, (words, posed) => {
      const inputs = inputsIn(posed).map((each) => JSON.stringify(each));
      const stale = [...surveyed.keys()].filter((place) => inputs[place] !== lastInputs[place]);
      if (stale.length > 0) surveyor!.pose(posed.pose);
      for (const place of stale) {
        floatsIn(words).set(surveyor!.survey(surveyed[place]), place * cells);
        lastInputs[place] = inputs[place];
      }
      // It holds copies of images and grids.
      if (!changes) surveyor = undefined;
    });
  }

  /** Steps through empty cells are joined, since looking one up costs far less than running a graph. */
  stepAt(medium: Entry, { origin, direction }: Ray, rest: Float): Float {
    const first = this.storedAt(medium, origin);
    const joined = variable({ length: abs(first), steps: 1 });
    when(lt(first, 0), () =>
      loop((exitIf) => {
        const { length, steps } = joined.value;
        exitIf(or(ge(length, rest), ge(steps, MAX_JOINED_STEPS)));
        const next = this.storedAt(medium, along(origin, direction, length));
        exitIf(ge(next, 0));
        joined.value = { length: sub(length, next), steps: add(steps, 1) };
      }),
    );
    return joined.value.length;
  }

  private storedAt(medium: Entry, position: Vec3): Float {
    const { side, block } = this;
    const inBox = this.objects.inBox(this.media.objectOf(medium), toGraphSpace(position));
    const [x, y, z] = clamp(zeroIfNaN(floor(mul(inBox, side))), 0, side - 1);
    const cell = add(x, mul(add(y, mul(add(z, mul(this.places.at(medium).place, side)), side)), side));
    return loadFloat(block.buffer, uint.fromFloat(cell), block.start);
  }
}
