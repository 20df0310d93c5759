import type { Vector } from "../../../../src/scene/maths.ts";
import { times } from "../../../../src/scene/maths.ts";
import type { PosedMaterial } from "../material.ts";

/** Thin glass that is smoother than this lets rays straight through, shadow rays included. */
const CLEAR_ROUGHNESS = 0.05;
/** Smoother glass loses too little light between its facets to show. */
const MIN_FROSTED_ROUGHNESS = 0.15;

export type PhysicalRow = {
  metallic: number;
  roughness: number;
  specular: number;
  /** What the dielectric mirrors head on, before `specular` and its colour's map. */
  headOn: Vector;
  transmission: number;
  ior: number;
  isThin: boolean;
  isClearSheet: boolean;
  isFrosted: boolean;
  clearcoat: number;
  clearcoatRoughness: number;
  sheen: Vector;
  sheenRoughness: number;
  isUnlit: boolean;
};

type Material = PosedMaterial | undefined;

/** Judged on the resting pose, where an animated number is NaN and so may be anything. */
export const isClearSheet = (material: Material): boolean =>
  material?.type === "physical" && material.thin && material.transmission !== 0 && material.roughness < CLEAR_ROUGHNESS;

const isFrosted = (material: Material): boolean =>
  material?.type === "physical" && material.transmission !== 0 && !(material.roughness < MIN_FROSTED_ROUGHNESS);

/** A mesh's vertex colours may have alpha too. */
export const isSeeThrough = (material: Material): boolean =>
  material?.type === "physical" &&
  (material.opacity !== 1 ||
    !!material.maps.opacity ||
    material.opacityCutoff !== undefined ||
    material.vertexAlpha ||
    isClearSheet(material));

export const isCutaway = (material: Material): boolean =>
  material?.type === "physical" && !!material.cutaway && !material.doubleSided;

export const hasClearShadow = (material: Material): boolean =>
  material?.type === "physical" && !!material.clearShadow && !material.thin && material.transmission !== 0;

/** Whether a shadow ray that meets it has to ask how much gets through. */
export const mayPassLight = (material: Material): boolean =>
  isSeeThrough(material) || isCutaway(material) || hasClearShadow(material);

/** An easing or a slope may carry an animated share past its range. */
const asShare = (amount: number): number => Math.min(1, Math.max(0, amount));

const DULL = { metallic: 0, specular: 0, transmission: 0, clearcoat: 0, sheen: [0, 0, 0] as Vector };

export function physicalRow(written: PosedMaterial<"physical">, resting: PosedMaterial): PhysicalRow {
  const material = written.unlit ? { ...written, ...DULL } : written;
  const ior = Math.max(1, material.ior);
  const amplitude = (ior - 1) / (ior + 1);
  return {
    metallic: asShare(material.metallic),
    roughness: asShare(material.roughness),
    specular: asShare(material.specular),
    headOn: times(material.specularColor, amplitude * amplitude),
    transmission: asShare(material.transmission),
    // Rays that pass unbent have no half vector.
    ior: Math.max(1.002, ior),
    isThin: material.thin,
    isClearSheet: isClearSheet(resting),
    isFrosted: isFrosted(resting),
    clearcoat: asShare(material.clearcoat),
    clearcoatRoughness: asShare(material.clearcoatRoughness),
    sheen: material.sheen.map(asShare) as Vector,
    sheenRoughness: asShare(material.sheenRoughness),
    isUnlit: material.unlit,
  };
}
