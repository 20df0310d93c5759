import { LIMITS } from "../../../src/scene/limits.ts";
import { and, choose, div, ge, le, mul, not, or, select, sub, uint, ZERO } from "../../lanes/index.ts";
import type { Case, Float, Mask, Uint, Vec3 } from "../../lanes/index.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import { NO_LIGHT } from "../base/light.ts";
import type { Influence, LightBounds, LightId, LightSample, LightSet, Receiver } from "../base/light.ts";
import type { ShadowTarget } from "../base/observer.ts";
import { CAMERA_RAY, lightSampleFrom, type BounceVisibility, type PathState } from "../base/path-state.ts";
import { FAR, type ContinuedRay } from "../base/ray.ts";
import type { VertexSamples } from "../base/sampler.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Entry } from "../data/table.ts";
import { LightTree } from "./light-tree.ts";

export interface PickedLight extends LightSample {
  target: ShadowTarget;
  /** Absent if every light shines on every kind of lobe. */
  visibility?: BounceVisibility;
  castsShadow: Mask;
}

const KINDS = ["diffuse", "glossy", "transmission", "volume"] as const;

/** Samples all of a scene's lights: it picks one from the light tree, and then a direction to that one. */
export class LightSampler {
  private readonly ids: LightId[];
  /** Each set that has lights, and the index of its first among all lights. */
  private readonly sets: { set: LightSet; first: number }[];
  private readonly tree: LightTree;

  constructor(data: SceneData, allSets: LightSet[]) {
    const sets = allSets.filter(({ ids }) => ids.length > 0);
    this.ids = sets.flatMap(({ ids }) => ids);
    this.sets = sets.map((set) => ({ set, first: this.ids.indexOf(set.ids[0]) }));
    this.tree = new LightTree(data, (posed) => sets.flatMap((set) => set.bounds(posed)));
  }

  sample(receiver: Receiver, u: VertexSamples): PickedLight {
    const { light, pmf } = this.tree.sample(receiver, u.light);
    const picks = this.sets.map(({ set, first }) => {
      const end = first + set.ids.length;
      const isInSet = and(first === 0 || not(uint.lt(light, first)), end === this.ids.length || uint.lt(light, end));
      return { set, isInSet, index: uint.sub(light, first) };
    });
    const sample = choose(
      NO_LIGHT,
      picks.map(({ set, isInSet, index }) => [isInSet, () => set.sample(entryIn(set, index), receiver, u)]),
    );
    const holds = (test: (influence: Influence) => Mask): Mask =>
      and(
        ...picks.map(({ set, isInSet, index }) =>
          set.influence ? or(not(isInSet), test(set.influence(entryIn(set, uint.select(isInSet, index, 0))))) : true,
        ),
      );
    const bounces = sub((receiver.path ?? lightSampleFrom()).depth, 1);
    const reaches = holds(({ maxBounces }) => maxBounces === LIMITS.bounces || le(bounces, maxBounces));
    const [diffuse, glossy, transmission, volume] = KINDS.map((kind) => holds((influence) => influence[kind]));
    return {
      ...sample,
      weight: select(reaches, mul(sample.weight, div(1, pmf)), ZERO),
      pdf: mul(sample.pdf, pmf),
      target: { index: light, ids: this.ids },
      visibility:
        and(diffuse, glossy, transmission, volume) === true ? undefined : { diffuse, glossy, transmission, volume },
      castsShadow: holds(({ castsShadow }) => castsShadow),
    };
  }

  /** A few groups that hold all the lights between them. */
  clustersIn(posed: PosedScene): LightBounds[] {
    return this.tree.clustersIn(posed);
  }

  /** Calls `found` for each lamp that a ray from `receiver` crosses before `tMax`, with the pdf of sampling that light. */
  alongRay(
    receiver: Receiver,
    ray: ContinuedRay,
    tMax: Float,
    path: PathState | undefined,
    found: (radiance: Vec3, pdf: Float, distance: Float, target: ShadowTarget) => void,
    reach: Float = FAR,
  ): void {
    for (const { set, first } of this.sets) {
      set.alongRay?.({ receiver, ray, tMax, reach, path: path ?? CAMERA_RAY }, (light, radiance, pdf, distance) => {
        const index = uint.add(light.index, first);
        found(radiance, mul(pdf, this.tree.pmf(receiver, index)), distance, { index, ids: this.ids });
      });
    }
  }

  /** The pdf with which `sample` would have found what a ray from `receiver` did: `hit`, or else the environment. */
  pdf(receiver: Receiver, wi: Vec3, hit?: SurfaceInteraction): Float {
    const cases = this.sets.map(({ set, first }): Case<Float> => {
      const found = set.find(hit, wi);
      const pdf = (): Float => {
        const light = entryIn(set, uint.fromFloat(found));
        return mul(set.pdf(light, receiver, wi, hit), this.tree.pmf(receiver, uint.add(light.index, first)));
      };
      return [ge(found, 0), pdf];
    });
    return choose<Float>(0, cases);
  }
}

const entryIn = ({ ids }: LightSet, index: Uint): Entry => ({
  index: ids.length === 1 ? 0 : index,
  among: [...ids.keys()],
});
