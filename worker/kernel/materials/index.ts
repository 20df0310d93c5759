// What the host can tell of a scene's materials without recording a kernel.
import type { Material } from "../../../src/scene/schema/materials.ts";
import type { NoKeys, Posed } from "../../../src/scene/schema/values.ts";
import type { Visibility } from "../../../src/scene/schema/visibility.ts";
import { and, or, type Mask } from "../../lanes/index.ts";
import type { PathState } from "../base/path-state.ts";
import type { Fields } from "../data/table.ts";
import type { Graph } from "../graph/schema.ts";
import type { MaterialBase, PathMaterial, SurfaceProperties } from "../base/material.ts";
import { normalMapInput, type TextureInputs } from "../base/texture.ts";
import type { WhittedMaterial } from "../base/whitted-material.ts";
import * as registry from "./registry.ts";
import { unlit, type UNLIT } from "./unlit.ts";

export type PosedMaterial = Posed<Material> | typeof UNLIT;

/** A type has the methods of the integrators that can draw it, and validation lets it reach no other. */
export type MaterialType = MaterialBase<NoKeys, NoKeys> & Partial<PathMaterial & WhittedMaterial>;

export const MATERIAL_TYPES: Record<string, MaterialType> = { ...registry, unlit };

const OPAQUE: SurfaceProperties = {
  isEmissive: false,
  isDoubleSided: true,
  isAreaLight: false,
  isUnlit: false,
  isSeeThrough: false,
  isTransparentGraph: false,
  isHoldout: false,
  isHoldoutGraph: false,
  isHiddenFromCamera: false,
  isHiddenFromDiffuse: false,
  isHiddenFromGlossy: false,
  isHiddenFromTransmission: false,
  isHiddenFromVolume: false,
  isHiddenFromShadow: false,
  isBoundary: false,
  hasSubsurface: false,
  isClearSheet: false,
  hasClearShadow: false,
  cullsBack: false,
  isCutaway: false,
  absorption: [0, 0, 0],
  emission: [0, 0, 0],
};

const flagsOf = ({
  camera,
  diffuse,
  glossy,
  transmission,
  volume,
  shadow,
  holdout,
}: Visibility): Partial<SurfaceProperties> => ({
  isHoldout: holdout,
  isHiddenFromCamera: !camera,
  isHiddenFromDiffuse: !diffuse,
  isHiddenFromGlossy: !glossy,
  isHiddenFromTransmission: !transmission,
  isHiddenFromVolume: !volume,
  isHiddenFromShadow: !shadow,
});

/** Thousands of surfaces may share a material, and a graph takes time to look through. */
const staticProperties = new WeakMap<PosedMaterial, SurfaceProperties>();

/** The flags come from `staticMaterial`, so a caller that reads only them passes just that. */
export function propertiesOf(material?: PosedMaterial, staticMaterial = material): SurfaceProperties {
  if (!material) return OPAQUE;
  const isStatic = material === staticMaterial;
  if (isStatic && staticProperties.has(material)) return staticProperties.get(material)!;
  const own = MATERIAL_TYPES[material.type].properties?.(material, staticMaterial!);
  const seen = "visibility" in material ? flagsOf(material.visibility as Visibility) : undefined;
  const isAreaLight = !!own?.isEmissive && "isAreaLight" in material;
  const properties = (own ?? seen) ? { ...OPAQUE, ...own, ...seen, isAreaLight } : OPAQUE;
  if (isStatic) staticProperties.set(material, properties);
  return properties;
}

export const isSeeThrough = (material?: PosedMaterial): boolean => propertiesOf(material).isSeeThrough;

/** Whether a shadow ray that hits it has to ask how much light gets through. */
export const passesLight = (surface: SurfaceProperties): boolean =>
  surface.isSeeThrough ||
  surface.isCutaway ||
  surface.hasClearShadow ||
  surface.isHiddenFromShadow ||
  surface.isBoundary;

/** Whether some kind of ray goes through it as if it were not there. */
export const mayBeHidden = (surface: SurfaceProperties): boolean =>
  surface.cullsBack ||
  surface.isHiddenFromCamera ||
  surface.isHiddenFromDiffuse ||
  surface.isHiddenFromGlossy ||
  surface.isHiddenFromTransmission ||
  surface.isHiddenFromVolume ||
  surface.isBoundary;

/** Whether an object's visibility hides it from the last ray of `path`. */
export const isHiddenFromPath = (surface: Fields<SurfaceProperties>, path: PathState): Mask =>
  or(
    and(surface.isHiddenFromCamera, path.isCamera),
    and(surface.isHiddenFromDiffuse, path.isDiffuse, path.isReflection),
    and(surface.isHiddenFromGlossy, path.isGlossy, path.isReflection),
    and(surface.isHiddenFromTransmission, path.isTransmission),
    and(surface.isHiddenFromVolume, path.isVolumeScatter),
    and(surface.isHiddenFromShadow, path.isShadow),
  );

/** Bevel skips its rays after a diffuse bounce. */
const PATH_READERS = ["light-path", "bevel"];

export const readsPath = ({ nodes }: Graph): boolean =>
  Object.values(nodes).some(({ type }) => PATH_READERS.includes(type));

export const hasVolume = ({ material }: { material?: Material }): boolean =>
  material?.type === "graph" && material.volume !== undefined;

/** Whether it moves the vertices of a mesh. */
export const isDisplaced = (
  material?: Pick<Material, "type"> & Pick<Graph, "displacement"> & { displacementMethod?: string },
): boolean => material?.displacement !== undefined && (material.displacementMethod ?? "bump") !== "bump";

export const mayPassLight = (material?: PosedMaterial): boolean => passesLight(propertiesOf(material));

export const textureInputsOf = (material: PosedMaterial): TextureInputs => ({
  baseColor: { source: material.color },
  normal: normalMapInput(material.normalMap),
  ...MATERIAL_TYPES[material.type].textures?.(material),
});
