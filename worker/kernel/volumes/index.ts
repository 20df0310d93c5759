// A scene's participating media: the volumes inside objects, and the fog around them.
import { add, along, and, choose, fract, ge, le, max, min, mul, not, ONE, or } from "../../lanes/index.ts";
import { procedure, select, sub, uint, variable, when, ZERO } from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import { forEachHit, type Intersect } from "../aggregates/crossings.ts";
import type { Geometry } from "../aggregates/geometry.ts";
import { toGraphSpace } from "../base/graph-point.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import { withoutCaustics, type PathState } from "../base/path-state.ts";
import { FAR, type Ray } from "../base/ray.ts";
import { CLEAR_AIR, CLEAR_SEGMENT, sumOfScatterers } from "../base/volume.ts";
import type { Coefficients, MediumSegment, SegmentQuery, SegmentSample } from "../base/volume.ts";
import { chooseFolding } from "../bsdfs/presence.ts";
import type { Assets } from "../data/assets.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Entry, Table } from "../data/table.ts";
import { objectsOf, ObjectTables } from "../graph/points/object-tables.ts";
import { uniformAt } from "../graph/points/probes.ts";
import { hasVolume, isHiddenFromPath, propertiesOf } from "../materials/index.ts";
import { imageStoreFor } from "../textures/image-store.ts";
import { Grids } from "./grids.ts";
import { sampleHomogeneous, transmittanceOver } from "./homogeneous.ts";
import { marchedTransmittance, sampleMarched } from "./marching.ts";
import { Media, type MediaSources, type MediumPoint } from "./media.ts";
import { crossed, emptyStack, holdsMedium, MAX_OVERLAPS, NO_MEDIUM, overMedia, type MediumStack } from "./stack.ts";
import { StepGrids } from "./step-grids.ts";

/** The part of a ray between two surfaces, and the objects' media that it is in. */
export interface VolumeRay extends Ray {
  length: Float;
  stack: MediumStack;
  path: PathState;
}

/** Fog that varies has no box to survey. Its steps grow with the distance, and it ends where Cycles' does. */
const FOG = { firstStep: 0.25, growth: 0.15, reach: 10_000 };
/** The most surfaces that are looked through to find the media around the camera. */
const MAX_CROSSINGS = 256;
/** With no more media than this, that search is skipped for a camera that is outside all of their boxes. */
const MAX_BOXES_TESTED = 8;

export class Volumes {
  readonly emptyStack: MediumStack;
  readonly hasFog: boolean;
  private readonly media: Media;
  private readonly objects: ObjectTables;
  private readonly rows: Table<ReturnType<typeof propertiesOf> & { varies: boolean }>;
  private readonly ofObjects: Table<{ medium: number }>;
  private readonly stepGrids?: StepGrids;
  private readonly surveyed: number[];
  private readonly fogVaries: boolean;

  /** `sourcesFor` makes what graphs read anew, for the kernel that surveys them. */
  constructor(
    data: SceneData,
    private readonly geometry: Geometry,
    sources: MediaSources,
    sourcesFor: (data: SceneData) => MediaSources,
  ) {
    const media = new Media(data, sources);
    const { owners } = media;
    const placed = objectsOf(data.staticScene);
    const varies = media.findHeterogeneous();
    const numbers = new Map(owners.map((owner, medium) => [owner, medium]));
    this.media = media;
    this.objects = sources.objects;
    this.hasFog = media.hasFog;
    this.fogVaries = media.hasFog && varies[owners.length];
    this.emptyStack = emptyStack(Math.min(MAX_OVERLAPS, owners.length));
    this.rows = data.table(() =>
      owners.map((owner, at) => ({ ...propertiesOf(placed[owner].material), varies: varies[at] })),
    );
    this.ofObjects = data.table(() => placed.map((_, object) => ({ medium: numbers.get(object) ?? NO_MEDIUM })));
    this.surveyed = [...owners.keys()].filter((medium) => varies[medium]);
    if (this.surveyed.length > 0) this.stepGrids = new StepGrids(data, media, this.objects, sourcesFor, this.surveyed);
  }

  isInMedium(stack: MediumStack): Mask {
    return this.hasFog || ge(stack[0], 0);
  }

  /** The stack of a ray that has gone through a surface. */
  beyond(stack: MediumStack, hit: SurfaceInteraction, goesThrough: Mask = true): MediumStack {
    return crossed(stack, select(goesThrough, this.mediumOf(hit), NO_MEDIUM), hit.isFront);
  }

  /** A ray that leaves the scene is inside no object, whatever an open or leaky mesh has told it. */
  unlessEndless(stack: MediumStack, isEndless: Mask): MediumStack {
    return stack.map((medium) => select(isEndless, NO_MEDIUM, medium));
  }

  /** The media around a point: those that a ray upward leaves without having entered them. */
  stackAt(origin: Vec3, intersect: Intersect): MediumStack {
    if (this.emptyStack.length === 0) return [];
    const found = variable({ around: this.emptyStack, entered: this.emptyStack });
    const isInBox = (medium: Float): Mask => {
      const inBox = this.objects.inBox(this.media.objectOf(this.entryOf(max(0, medium))), toGraphSpace(origin));
      return and(...inBox.map((part) => and(ge(part, 0), le(part, 1))));
    };
    function visit(hit: SurfaceInteraction, medium: Float): void {
      const { around, entered } = found.value;
      const isAround = and(not(hit.isFront), not(holdsMedium(entered, medium)), isInBox(medium));
      found.value = {
        around: crossed(around, select(isAround, medium, NO_MEDIUM), true),
        entered: crossed(entered, medium, hit.isFront),
      };
    }
    const { allRows } = this.rows;
    when(allRows.length > MAX_BOXES_TESTED || or(...allRows.map(isInBox)), () =>
      forEachHit(this.geometry, intersect, { origin, direction: [0, 1, 0] }, FAR, (hit, crossings) => {
        visit(hit, this.mediumOf(hit));
        return ge(crossings, MAX_CROSSINGS);
      }),
    );
    return found.value.around;
  }

  transmittance({ origin, direction, length, stack, path }: VolumeRay): Vec3 {
    const ray = { origin, direction, length, stack, path: withoutCaustics(path) };
    return choose(ONE, [[this.isInMedium(stack), () => this.transmittanceInside(ray)]]);
  }

  /** For a ray that `isInMedium`. */
  sample(ray: VolumeRay, query: SegmentQuery): SegmentSample {
    const varies = this.varies(ray.stack);
    const sample = chooseFolding([
      [varies, () => sampleMarched(this.segmentOf(ray, true), query)],
      [not(varies), () => sampleHomogeneous(this.segmentOf(ray, false), query)],
    ]);
    return sample ?? CLEAR_SEGMENT;
  }

  private readonly transmittanceInside = procedure((ray: VolumeRay): Vec3 => {
    const varies = this.varies(ray.stack);
    const marched = (): Vec3 => {
      const u = uniformAt({ point: ray.origin, direction: ray.direction });
      return marchedTransmittance(this.segmentOf(ray, true), u, fract(mul(u, 4096)));
    };
    return choose(ONE, [
      [varies, marched],
      [not(varies), () => transmittanceOver(this.segmentOf(ray, false).extinctionAt(0), ray.length)],
    ]);
  });

  private mediumOf(hit: SurfaceInteraction): Float {
    // A ray that enters a capsule never sees it again.
    return select(this.geometry.isCapsule(hit), NO_MEDIUM, this.ofObjects.at(this.objects.entryOf(hit)).medium);
  }

  private entryOf(medium: Float, among = this.rows.allRows): Entry {
    return { index: among.length === 1 ? among[0] : uint.fromFloat(medium), among };
  }

  private varies(stack: MediumStack): Mask {
    if (this.fogVaries || this.surveyed.length === 0) return this.fogVaries;
    if (!this.hasFog && this.surveyed.length === this.rows.allRows.length) return true;
    return or(...stack.map((medium) => and(ge(medium, 0), this.rows.at(this.entryOf(max(0, medium))).varies)));
  }

  /** Unless it `isMarched`, only the homogeneous media are recorded. */
  private segmentOf({ origin, direction, length, stack, path }: VolumeRay, isMarched: boolean): MediumSegment {
    const { media, rows } = this;
    const fog = this.hasFog ? { index: media.owners.length, among: [media.owners.length] } : undefined;
    const among = rows.allRows.filter((medium) => isMarched || !rows.staticRows[medium].varies);
    const pointAt = (distance: Float): MediumPoint => ({
      position: along(origin, direction, distance),
      direction,
      path,
    });
    const overShown = <T>(initial: T, combine: (sum: T, medium: Entry) => T): T => {
      const inFog = fog ? combine(initial, fog) : initial;
      if (among.length === 0) return inFog;
      return overMedia(stack, inFog, (sum, number) => {
        const medium = this.entryOf(number, among);
        return choose(sum, [[not(isHiddenFromPath(rows.at(medium), path)), () => combine(sum, medium)]]);
      });
    };
    return {
      length: this.fogVaries ? min(length, FOG.reach) : length,
      extinctionAt: (distance) =>
        overShown(ZERO, (sum, medium) => add(sum, media.extinctionAt(medium, pointAt(distance)))),
      coefficientsAt: (distance, u): Coefficients =>
        overShown({ ...CLEAR_AIR, u }, (sum, medium) => {
          const own = media.coefficientsAt(medium, pointAt(distance), sum.u);
          const scatterer = sumOfScatterers(sum, own, fract(mul(sum.u, 256)));
          const { scattering, phase } = scatterer;
          return {
            scattering,
            phase,
            extinction: add(sum.extinction, own.extinction),
            emission: add(sum.emission, own.emission),
            u: scatterer.u,
          };
        }),
      stepAt: (distance) => {
        const inFog = this.fogVaries ? max(FOG.firstStep, mul(distance, FOG.growth)) : FAR;
        if (!this.stepGrids) return inFog;
        return overMedia<Float>(stack, inFog, (step, number) => {
          const own = (): Float =>
            this.stepGrids!.stepAt(
              this.entryOf(number, this.surveyed),
              { origin: pointAt(distance).position, direction },
              sub(length, distance),
            );
          return min(step, choose<Float>(FAR, [[rows.at(this.entryOf(number)).varies, own]]));
        });
      },
    };
  }
}

export function volumesOf(
  data: SceneData,
  geometry: Geometry,
  assets: Assets,
  shared: Omit<MediaSources, "grids">,
): Volumes {
  const { staticScene } = data;
  const filled = objectsOf(staticScene).filter(hasVolume);
  function sourcesFor(own: SceneData): MediaSources {
    const images = imageStoreFor(own, [...filled.map(({ material }) => material), staticScene.pose.fog], assets.images);
    return { images, objects: new ObjectTables(own, assets), grids: new Grids(own, assets.grids) };
  }
  return new Volumes(data, geometry, { ...shared, grids: new Grids(data, assets.grids) }, sourcesFor);
}
