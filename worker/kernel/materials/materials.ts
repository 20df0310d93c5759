import { materialOfType, MATERIALS_OF } from "../../../src/scene/schema/materials.ts";
import {
  add,
  and,
  choose,
  div,
  dot,
  lt,
  max,
  maxComponent,
  min,
  mul,
  not,
  ONE,
  or,
  select,
  sub,
  ZERO,
} from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import type { Geometry } from "../aggregates/geometry.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import type { Constants, GraphReader, ShadingPoint, SurfaceProperties } from "../base/material.ts";
import type { Media } from "../base/medium.ts";
import { lightSampleFrom, withoutCaustics, type PathState } from "../base/path-state.ts";
import type { Images } from "../base/texture.ts";
import type { PhongCoefficients } from "../base/whitted-material.ts";
import { sumOfClosures, type ClosureSum } from "../bsdfs/closures.ts";
import type { Camera } from "../cameras/camera.ts";
import { lookupTablesOf } from "../data/lookup-tables.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Table } from "../data/table.ts";
import { memoized, TaggedTable } from "../data/tagged-table.ts";
import { GraphSet, type GraphsOf } from "../graph/graph-set.ts";
import type { ObjectTables } from "../graph/points/object-tables.ts";
import { surfaceGraphs } from "../graph/surface-graphs.ts";
import { absorbingMedia } from "../media/absorbing.ts";
import { Textures } from "../textures/textures.ts";
import { isHiddenFromPath, MATERIAL_TYPES, passesLight, propertiesOf, readsPath, textureInputsOf } from "./index.ts";
import type { MaterialType, PosedMaterial } from "./index.ts";

type Hit = SurfaceInteraction;

export interface PassThrough {
  /** The fraction of the surface that scatters. */
  opacity: Float;
  /** What its BSDF is multiplied by: the same, unless the BSDF has that in its own weights. */
  bsdfWeight: Float;
  /** The fraction of light that goes on unbent, through the surface or past it. */
  transmittance: Vec3;
  /** The probability with which a path should go on unbent, rather than scatter. */
  pPass: Float;
  /** The fraction that its graph cuts out of the picture. */
  holdout: Float;
}

/** The materials of a scene's surfaces. Each method records only the types and textures that its hit could have. */
export class Materials {
  readonly properties: Table<SurfaceProperties>;
  /** Whether light can pass straight through any surface. */
  readonly mayPassLight: boolean;
  readonly hasSubsurface: boolean;
  /** What tinted glass absorbs. */
  readonly tints: Media;
  /** Whitted's integrator reads these. They share a table with the parameters, which saves a gather at each hit. */
  readonly coefficients: Table<PhongCoefficients>;
  private readonly parameters: TaggedTable<PosedMaterial, PhongCoefficients>;
  private readonly textures: Textures;
  private readonly graphs: GraphReader;
  private readonly readsPath: boolean;
  private readonly constants: Constants;

  constructor(
    data: SceneData,
    geometry: Geometry,
    private readonly camera: Camera,
    images: Images,
    objects: ObjectTables,
  ) {
    this.constants = lookupTablesOf(data);
    const fallback = materialOfType(MATERIALS_OF[data.settings.integrator][0]) as PosedMaterial;
    const materialsOf = ({ surfaces }: PosedScene): PosedMaterial[] => surfaces.map((material) => material ?? fallback);
    const staticMaterials = materialsOf(data.staticScene);
    const properties = memoized((material: PosedMaterial, surface) => propertiesOf(material, staticMaterials[surface]));
    this.properties = data.table((posed) => materialsOf(posed).map(properties));
    this.mayPassLight = !!geometry.drawings || this.properties.staticRows.some(passesLight);
    this.hasSubsurface = this.properties.staticRows.some(({ hasSubsurface }) => hasSubsurface);
    this.tints = absorbingMedia(this.properties);
    this.readsPath = [...new Set(staticMaterials)].some((each) => each.type === "graph" && readsPath(each));
    this.parameters = new TaggedTable(
      data,
      materialsOf,
      (material, surface) => MATERIAL_TYPES[material.type].row(material, staticMaterials[surface]),
      (material) => MATERIAL_TYPES[material.type].coefficients?.(material),
    );
    this.coefficients = this.parameters.table;
    const inputs = memoized(textureInputsOf);
    this.textures = new Textures(data, geometry, images, (posed) => materialsOf(posed).map(inputs));
    const shaded = memoized(
      ({ nodes, surface, displacement, displacementMethod }: PosedMaterial & { type: "graph" }) => ({
        nodes,
        surface,
        displacement: displacementMethod === "displacement" ? undefined : displacement,
      }),
    );
    const graphsOf: GraphsOf = (posed) =>
      materialsOf(posed).map((material) => (material.type === "graph" ? shaded(material, 0) : undefined));
    this.graphs = surfaceGraphs(new GraphSet(data, graphsOf, { images }, this.constants), geometry, objects);
  }

  /** Records `body` once for each type of material that `hit` could have. */
  dispatch<T>(hit: Hit, fallback: T, body: (type: MaterialType, parameters: object, hit: Hit) => T): T {
    return this.parameters.dispatch(hit.entry, fallback, (type, parameters, entry) =>
      body(MATERIAL_TYPES[type], parameters, { ...hit, entry }),
    );
  }

  baseColor(hit: Hit): Vec3 {
    return this.textures.at(hit).baseColor();
  }

  shadingNormal(hit: Hit): Vec3 {
    return this.textures.at(hit).normal("normal");
  }

  /** A BSDF exists only inside the branch of its material's type, so `use` must do all that needs it. */
  withBsdf<T>(
    point: Omit<ShadingPoint, "color" | "textures" | "constants" | "graphs">,
    fallback: T,
    use: (bsdf: ClosureSum) => T,
  ): T {
    const color = this.baseColor(point.hit);
    const told = point.hit.path?.caustics ? point.hit : this.forGraphs(point.hit);
    return this.dispatch(told, fallback, (type, parameters, hit) =>
      use(sumOfClosures(type.closures!(parameters, this.shadingPoint({ ...point, hit, color })))),
    );
  }

  /** The BSDF of light that comes out from under the surface. Where the object has another material, it is Lambert's. */
  exitBsdf(point: Omit<ShadingPoint, "color" | "textures" | "constants" | "graphs">): ClosureSum {
    const told = point.hit.path?.caustics ? point.hit : this.forGraphs(point.hit);
    const hit = this.narrow(told, (row) => row.hasSubsurface);
    const { hasSubsurface } = this.properties.at(told.entry);
    return sumOfClosures(this.graphs.exitClosures(this.shadingPoint({ ...point, hit, color: ONE }), hasSubsurface));
  }

  /** Whether the last ray of `path` misses the hit. The camera also misses area lights and culled back faces. */
  isHiddenFrom(hit: Hit, path: PathState): Mask {
    const surface = this.properties.at(hit.entry);
    const isCulled = and(surface.cullsBack, not(hit.isFront));
    return or(
      surface.isBoundary,
      and(path.isCamera, or(isCulled, surface.isAreaLight)),
      isHiddenFromPath(surface, path),
    );
  }

  /** The radiance of a hit that is known to be emissive. It reads no mipmap, so that both strategies of MIS agree. */
  emission(anyHit: Hit): Vec3 {
    const hit = { ...this.narrow(anyHit, (row) => row.isEmissive), footprint: 0, blur: 0 };
    const { isDoubleSided, isAreaLight } = this.properties.at(hit.entry);
    const coverage = select(or(isDoubleSided, hit.isFront), select(isAreaLight, 1, this.opacity(hit)), 0);
    const radiance = this.dispatch(hit, ZERO, (type, parameters, own) =>
      type.emission!(parameters, this.textures.at(own), { hit: this.forGraphs(own), graphs: this.graphs }),
    );
    return mul(radiance, hit.tint.color, coverage);
  }

  /** It is the constant `ZERO` if the hit cannot be unlit. */
  unlitColor(anyHit: Hit): Vec3 {
    const { isUnlit } = this.properties.at(anyHit.entry);
    const unlitHit = this.narrow(anyHit, (row) => row.isUnlit);
    const color = (): Vec3 =>
      this.dispatch(unlitHit, ZERO, (type, parameters, hit) => type.unlitColor!(parameters, this.textures.at(hit)));
    return choose(ZERO, [[isUnlit, color]]);
  }

  /** `isSpecularPath` says that the camera sees a sharp image along this ray, which solid glass must therefore bend. */
  passThrough(anyHit: Hit, direction: Vec3, isSpecularPath: Mask = false): PassThrough {
    const { isClearSheet, hasClearShadow, isTransparentGraph, isHoldoutGraph } = this.properties.at(anyHit.entry);
    const isUnbent = and(hasClearShadow, not(isSpecularPath));
    const opacity = select(this.isCutAway(anyHit), 0, this.opacity(anyHit));
    // An unbent ray leaves glass at the angle at which it entered, so a back face acts as a front one.
    const clearHit = { ...this.narrow(anyHit, (row) => row.isClearSheet || row.hasClearShadow), isFront: true };
    const transmittance = (): Vec3 =>
      this.dispatch(clearHit, ZERO, (type, parameters, hit) => {
        const point = { hit, direction, normal: hit.normal, color: this.baseColor(hit), minAlpha: 0 };
        return type.transmittance!(parameters, this.shadingPoint(point));
      });
    const through = choose(ZERO, [[or(isClearSheet, isUnbent), transmittance]]);
    // The BSDF of unbent glass would bring the same light a second time.
    const bsdfWeight = select(isUnbent, 0, opacity);
    const passed = add(sub(1, opacity), mul(max(0, through), opacity));
    // Scattering keeps a probability of at least 0.2 × opacity, so that a clear sheet's reflection is sampled.
    const pPass = min(maxComponent(passed), sub(1, mul(bsdfWeight, 0.2)));
    const result = choose<PassThrough>({ opacity: bsdfWeight, bsdfWeight, transmittance: passed, pPass, holdout: 0 }, [
      [or(isTransparentGraph, isHoldoutGraph), () => this.passThroughGraph(anyHit)],
    ]);
    return { ...result, holdout: select(isHoldoutGraph, result.holdout, 0) };
  }

  private passThroughGraph(anyHit: Hit): PassThrough {
    const hit = this.narrow(anyHit, (row) => row.isTransparentGraph || row.isHoldoutGraph);
    const { opacity, transmittance, holdout = 0 } = this.graphs.passThrough(this.forGraphs(hit));
    const pPass = div(maxComponent(transmittance), max(1e-20, add(maxComponent(transmittance), opacity)));
    return { opacity, bsdfWeight: 1, transmittance, pPass, holdout };
  }

  /** Every call of a graph must have the same arguments. A hit that no path has found is one of light sampling. */
  private forGraphs({ path = lightSampleFrom(), ...hit }: Hit): Hit {
    return this.readsPath ? { ...hit, path: withoutCaustics(path) } : hit;
  }

  /** It reads no mipmap, in which a cutout would have other outlines. */
  private opacity(anyHit: Hit): Float {
    const { isSeeThrough } = this.properties.at(anyHit.entry);
    const seeThroughHit = { ...this.narrow(anyHit, (row) => row.isSeeThrough), footprint: 0 };
    const opacity = (): Float =>
      this.dispatch<Float>(seeThroughHit, 1, (type, parameters, hit) =>
        type.opacity!(parameters, this.textures.at(hit)),
      );
    return mul(choose<Float>(1, [[isSeeThrough, opacity]]), anyHit.tint.opacity);
  }

  /** Whether light comes in through a culled back face. The ray that looks for that light hits the front. */
  private isCutAway(hit: Hit): Mask {
    const { isCutaway, cullsBack } = this.properties.at(hit.entry);
    const facesAway = lt(dot(hit.normal, this.camera.directionFrom(hit.point)), 0);
    return and(isCutaway, cullsBack, hit.isFront, facesAway);
  }

  private narrow(hit: Hit, keep: (row: SurfaceProperties) => boolean): Hit {
    return { ...hit, entry: this.properties.narrow(hit.entry, keep) };
  }

  private shadingPoint(point: Omit<ShadingPoint, "textures" | "constants" | "graphs">): ShadingPoint {
    return { ...point, textures: this.textures.at(point.hit), constants: this.constants, graphs: this.graphs };
  }
}
