import type { Posed } from "../../../src/scene/pose.ts";
import { defaultMaterial, type Material } from "../../../src/scene/schema/materials.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import type { Draws } from "../sampler.ts";
import type { SceneData } from "../scene-data.ts";
import type { Entry, Fields, Row, Table } from "../table.ts";

export type PosedMaterial<Type = Material["type"]> = Extract<Posed<Material>, { type: Type }>;

/** A table with a row for each shape, made from its material. */
export function materialTable<R extends Row>(data: SceneData, rowOf: (material: PosedMaterial) => R): Table<R> {
  const fallback = defaultMaterial(data.settings.integrator) as PosedMaterial;
  return data.table(({ shapes }) => {
    const rows = new Map<PosedMaterial, R>();
    return shapes.map(({ material = fallback }) => {
      if (!rows.has(material)) rows.set(material, rowOf(material));
      return rows.get(material)!;
    });
  });
}

/** A kind of material: its numbers, and what it does with a `Question` that its integrator asks. */
export interface MaterialKind<Type, R extends Row, Question, Answer> {
  row(this: void, material: PosedMaterial<Type>): R;
  answer(this: void, own: Fields<R>, question: Question): Answer;
}

/** The materials of a scene, for an integrator whose kinds all have the fields `Shared`. */
export class Materials<Shared extends Row, Question, Answer> {
  readonly table: Table<Shared & { type: string }>;

  constructor(
    data: SceneData,
    private readonly kinds: Record<
      string,
      { row(material: never): Shared; answer(own: never, question: Question): Answer }
    >,
    private readonly blank: Answer,
  ) {
    this.table = materialTable<Shared & { type: string }>(data, (material) => ({
      type: material.type,
      ...kinds[material.type].row(material as never),
    }));
  }

  ask(entry: Entry, question: Question): Answer {
    return this.table.branch(entry, "type", this.blank, (type, own) =>
      this.kinds[type as string].answer(this.table.at(own) as never, question),
    );
  }
}

/** What the Whitted integrator needs of every material in order to light it. */
export type Gloss = {
  shininess: number;
  usesHalfway: boolean;
  /** 0 if lamps add no highlight, and 0 in `matte` if they add nothing else. */
  glossy: number;
  matte: number;
  opacity: number;
  ior: number;
};

/** The light at a hit, summed over lamps. */
export interface Lighting {
  color: Vec3;
  ambient: Vec3;
  diffuse: Vec3;
  highlight: Vec3;
}

/** The light that a hit sends back, and the weights of the rays that it asks for. */
export interface Response {
  light: Vec3;
  mirrored: Float;
  refracted: Float;
}

export type WhittedMaterial<Type, R extends Row> = MaterialKind<Type, R & Gloss, Lighting, Response>;

/** A path as it meets a surface. */
export interface Incidence {
  direction: Vec3;
  /** Facing the ray. */
  normal: Vec3;
  isFront: Mask;
  draws: Draws;
}

/** Where the path goes next. The surface's colour is its only weight. */
export interface Scatter {
  /** Of any length. */
  direction: Vec3;
  passesThrough: Mask;
  /** Whether the sky sees the direction before it is normalised. */
  keepsLength: Mask;
}

export type PathMaterial<Type, R extends Row> = MaterialKind<Type, R, Incidence, Scatter>;
