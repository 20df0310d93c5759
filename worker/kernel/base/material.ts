import type * as v from "valibot";
import type { Vector } from "../../../src/scene/maths.ts";
import type { NoKeys, PosedKeys } from "../../../src/scene/schema/values.ts";
import type { Block, Float, Mask, Vec3 } from "../../lanes/index.ts";
import type { Fields, Row } from "../data/table.ts";
import type { Closure } from "./bsdf.ts";
import type { SurfaceInteraction } from "./interaction.ts";
import type { TextureInputs, TextureReader } from "./texture.ts";

/** Runs kernel code at once, for `width` floats in each of `count` cells. `count` is a multiple of four. */
export type Tabulate = (count: number, width: number, valuesOf: (cell: Float) => readonly Float[]) => Float32Array;

/** Stores a lookup table in the kernel's buffers. `build` runs once for each kernel, however often it is passed. */
export type Constants = (build: (tabulate: Tabulate) => Float32Array) => Block;

/** Where a material is evaluated. */
export interface ShadingPoint {
  hit: SurfaceInteraction;
  /** The direction of the arriving ray, which is −wo. */
  direction: Vec3;
  /** The shading normal, after any normal map, on the ray's side. */
  normal: Vec3;
  /** The base colour. */
  color: Vec3;
  /** Path regularisation: no glossy lobe should have a smaller GGX alpha. */
  minAlpha: Float;
  textures: TextureReader;
  constants: Constants;
  graphs: GraphReader;
}

/** Runs the shader graph of a hit's material. */
export interface GraphReader {
  closures(point: ShadingPoint): Closure[];
  /** For light that comes out from under the surface. The graph gives it a normal where it `hasSubsurface`. */
  exitClosures(point: ShadingPoint, hasSubsurface: Mask): Closure[];
  emission(hit: SurfaceInteraction): Vec3;
  /** Roughly the fraction of the surface that scatters, that of light that passes unbent, and that held out. */
  passThrough(hit: SurfaceInteraction): { opacity: Float; transmittance: Vec3; holdout?: Float };
}

/** What rays and lights need to know of a surface without running its material. The flags hold for every frame. */
export type SurfaceProperties = {
  isEmissive: boolean;
  /** Its radiance before any texture, which steers light sampling. */
  emission: Vector;
  isDoubleSided: boolean;
  /** It only emits: the camera does not see it, and it blocks nothing. */
  isAreaLight: boolean;
  isUnlit: boolean;
  /** Its opacity may be less than 1, or it is a clear sheet. */
  isSeeThrough: boolean;
  /** It is a shader graph that may let light through unbent. */
  isTransparentGraph: boolean;
  /** It cuts a hole in the picture: wherever it is opaque, or where its graph says so. */
  isHoldout: boolean;
  isHoldoutGraph: boolean;
  /** Rays of these kinds do not meet it. */
  isHiddenFromCamera: boolean;
  isHiddenFromDiffuse: boolean;
  isHiddenFromGlossy: boolean;
  isHiddenFromTransmission: boolean;
  isHiddenFromVolume: boolean;
  isHiddenFromShadow: boolean;
  /** It only marks where a volume ends, and every ray goes through it. */
  isBoundary: boolean;
  hasSubsurface: boolean;
  /** Rays of every kind pass through it unbent, by its `transmittance`. */
  isClearSheet: boolean;
  /** So do all rays but those along which the camera sees a sharp image. */
  hasClearShadow: boolean;
  /** The camera does not see its back. */
  cullsBack: boolean;
  /** Light also passes through a back that is culled. */
  isCutaway: boolean;
  /** Above 0, lights behind the surface are sampled as often as those in front. */
  transmission?: number;
  /** The absorption coefficient of the medium behind it. */
  absorption: Vector;
};

/**
 * The methods that take a `material` run on the host, for each pose. They may compute with its numbers, but may branch
 * only on `staticMaterial`, in which an animated number is NaN. The methods that take `parameters` run in the kernel.
 */
export interface MaterialBase<Schema extends v.ObjectEntries, Parameters extends Row> {
  /** Its keys in a scene document, apart from the `type`, `color` and `normalMap` that every material has. */
  schema: Schema;
  /** The grey level of `color` when a document leaves it out. The default is 0.8. */
  defaultColor?: number;
  row(material: PosedKeys<Schema>, staticMaterial: PosedKeys<Schema>): Parameters;
}

/** A type of material for the path integrator. See docs/contributing/add-a-bsdf.md. */
export interface PathMaterial<
  Schema extends v.ObjectEntries = NoKeys,
  Parameters extends Row = NoKeys,
> extends MaterialBase<Schema, Parameters> {
  /** At least one. Its BSDF is their weighted sum. */
  closures(parameters: Fields<Parameters>, point: ShadingPoint): Closure[];
  /** Those that differ from an opaque surface's that emits nothing. */
  properties?(material: PosedKeys<Schema>, staticMaterial: PosedKeys<Schema>): Partial<SurfaceProperties>;
  /** Its inputs besides `color` and `normalMap`. An image on the input `emission` steers light sampling. */
  textures?(material: PosedKeys<Schema>): TextureInputs;
  /** Needed if `isEmissive`. Light sampling runs only this and `opacity`. */
  emission?(parameters: Fields<Parameters>, textures: TextureReader, at: Pick<ShadingPoint, "hit" | "graphs">): Vec3;
  /** Needed if `isUnlit`: the colour that the camera sees, which lights nothing. */
  unlitColor?(parameters: Fields<Parameters>, textures: TextureReader): Vec3;
  /** Needed if `isSeeThrough`. Shadow rays run only this and `transmittance`. */
  opacity?(parameters: Fields<Parameters>, textures: TextureReader): Float;
  /** Needed if `isClearSheet` or `hasClearShadow`: the fraction of light that passes unbent. */
  transmittance?(parameters: Fields<Parameters>, point: ShadingPoint): Vec3;
}

/** Lets TypeScript infer each method's arguments from `schema` and `row`. */
export const defineMaterial = <Schema extends v.ObjectEntries, Parameters extends Row>(
  material: PathMaterial<Schema, Parameters>,
): PathMaterial<Schema, Parameters> => material;
