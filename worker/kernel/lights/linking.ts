// Light linking: which objects a light shines on, and which of them cast its shadows. It also knows which objects and
// lights are shadow catchers, since a path may be linked to those alone.
import { isLamp } from "../../../src/scene/schema/lights.ts";
import { distinctRules, isLinked, type LinkRule, type LinkRules } from "../../../src/scene/schema/linking.ts";
import type { Visibility } from "../../../src/scene/schema/visibility.ts";
import { add, and, gt, loadFloat, max, mul, not, or, select, uint, lt } from "../../lanes/index.ts";
import type { Block, Float, Mask } from "../../lanes/index.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import type { LightId } from "../base/light.ts";
import type { ShadowTarget } from "../base/observer.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Fields, Table } from "../data/table.ts";
import { objectsOf } from "../graph/points/object-tables.ts";
import { hasVolume } from "../materials/index.ts";
import type { MediumStack } from "../volumes/stack.ts";

/** `receivers` and `blockers` are the numbers of its rules. Rule 0 links every object. */
type EmitterRow = { receivers: number; blockers: number; isCatcher: boolean };
export type Emitter = Fields<EmitterRow>;

/** Objects that are in the same groups have the same `membership`. It is 0 for those that are in none. */
type SurfaceRow = EmitterRow & { membership: number };

/** The surfaces that a shadow ray does not meet: those that its rule leaves out, or all but shadow catchers. */
export interface Exemption {
  blockers: Float;
  isCatchersOnly: Mask;
}

type Seen = Pick<Visibility, "groups" | "shadowCatcher"> & LinkRules;

const seenOf = (material?: object): Seen => (material as { visibility?: Visibility } | undefined)?.visibility ?? {};

export class Linking {
  readonly hasCatchers: boolean;
  readonly hasBlockerRules: boolean;
  private readonly memberships = new Map<string, number>([["[]", 0]]);
  private readonly surfaces: Table<SurfaceRow>;
  private readonly media: Table<{ membership: number }>;
  private readonly lamps: EmitterRow[];
  /** A row for each membership, with 1 for each rule that links it. */
  private readonly links: Block;

  /** `rules` has the JSON of each. */
  private constructor(
    private readonly data: SceneData,
    private readonly rules: string[],
  ) {
    const { surfaces, pose } = data.staticScene;
    const rows = surfaces.map(seenOf).map((seen) => ({ ...this.emitterRow(seen), membership: this.numberOf(seen) }));
    const media = objectsOf(data.staticScene)
      .filter(hasVolume)
      .map(({ material }) => ({ membership: this.numberOf(seenOf(material)) }));
    this.surfaces = data.table(() => rows);
    this.media = data.table(() => media);
    this.lamps = pose.lights.filter(isLamp).map((lamp) => this.emitterRow(lamp, true));
    this.hasCatchers = rows.some(({ isCatcher }) => isCatcher);
    this.hasBlockerRules = [...rows, ...this.lamps].some(({ blockers }) => blockers > 0);
    const parsed = rules.map((rule) => JSON.parse(rule) as LinkRule);
    const linksOf = (groups: Set<string>): number[] => parsed.map((rule) => Number(isLinked(rule, groups)));
    const groupLists = [...this.memberships.keys()].map((groups) => JSON.parse(groups) as string[]);
    this.links = data.constants(Float32Array.from(groupLists.flatMap((groups) => linksOf(new Set(groups)))));
  }

  /** There is none unless the scene has a rule or a shadow catcher. */
  static of(data: SceneData): Linking | undefined {
    const { surfaces, pose } = data.staticScene;
    const seen = surfaces.map(seenOf);
    const rules = distinctRules([...seen, ...pose.lights.filter(isLamp)]);
    const isNeeded = rules.length > 0 || seen.some(({ shadowCatcher }) => shadowCatcher);
    return isNeeded ? new Linking(data, ["{}", ...rules]) : undefined;
  }

  at(hit: SurfaceInteraction): Fields<SurfaceRow> {
    return this.surfaces.at(hit.entry);
  }

  /** The membership of the medium that a ray entered last. The fog is in no group. */
  membershipIn([medium]: MediumStack): Float {
    if (medium === undefined) return 0;
    const { membership } = this.media.at({ index: uint.fromFloat(max(0, medium)), among: this.media.allRows });
    return select(lt(medium, 0), 0, membership);
  }

  emitterOf({ index, ids }: ShadowTarget): Emitter {
    const rows = ids.map((id) => this.rowOfLight(id));
    const table = this.data.table(() => (rows.length > 0 ? rows : [this.emitterRow({}, true)]));
    return table.at({ index, among: table.allRows });
  }

  shinesOn({ receivers, isCatcher }: Emitter, membership: Float, isCatchersOnly: Mask): Mask {
    return and(this.isLinked(receivers, membership), or(not(isCatchersOnly), isCatcher));
  }

  isExempt(hit: SurfaceInteraction, { blockers, isCatchersOnly }: Exemption): Mask {
    const { membership, isCatcher } = this.at(hit);
    return or(not(this.isLinked(blockers, membership)), and(isCatchersOnly, not(isCatcher)));
  }

  private isLinked(rule: Float, membership: Float): Mask {
    const place = uint.fromFloat(add(mul(membership, this.rules.length), rule));
    return rule === 0 || gt(loadFloat(this.links.buffer, uint.add(place, this.links.start)), 0);
  }

  private rowOfLight({ type, owner }: LightId): EmitterRow {
    if (type === "lamp") return this.lamps[owner];
    if (type !== "shape" && type !== "mesh") return this.emitterRow({}, true);
    return this.surfaces.staticRows[type === "mesh" ? this.data.staticScene.surfaceOfMesh(owner) : owner];
  }

  private emitterRow({ receivers, blockers, shadowCatcher }: Seen, isCatcherByDefault = false): EmitterRow {
    const numberOf = (rule: LinkRule = {}): number => this.rules.indexOf(JSON.stringify(rule));
    return {
      receivers: numberOf(receivers),
      blockers: numberOf(blockers),
      isCatcher: shadowCatcher ?? isCatcherByDefault,
    };
  }

  private numberOf({ groups = [] }: Seen): number {
    const key = JSON.stringify(groups);
    if (!this.memberships.has(key)) this.memberships.set(key, this.memberships.size);
    return this.memberships.get(key)!;
  }
}
