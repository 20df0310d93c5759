// Emissive meshes. Each patch of one is a light, and a triangle within it is picked from an alias table.
import { longestAxis, mapDirection, mapPoint } from "../../../src/scene/affine.ts";
import type { Mesh } from "../../../src/scene/geometry/mesh.ts";
import { cross as crossOfVectors, length, unit as unitVector } from "../../../src/scene/maths.ts";
import type { ImageMap } from "../../../src/scene/schema/images.ts";
import type { Posed } from "../../../src/scene/schema/values.ts";
import { add, along, and, choose, cross, div, dot, floor, gt, loadField, loadFloat } from "../../lanes/index.ts";
import { lt, min, mul, select, sub, uint } from "../../lanes/index.ts";
import type { Block, Float, Mask, Uint, Vec3 } from "../../lanes/index.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import { brightnessOf, MEAN_SHOWN_AREA, NO_LIGHT_FOUND, powerOf } from "../base/light.ts";
import type { LightBounds, LightId, LightSample, LightSet, Receiver } from "../base/light.ts";
import type { VertexSamples } from "../base/sampler.ts";
import type { Assets } from "../data/assets.ts";
import type { PosedScene } from "../data/posed-scene.ts";
import type { SceneData } from "../data/scene-data.ts";
import type { Entry, Fields, Table } from "../data/table.ts";
import { propertiesOf, textureInputsOf } from "../materials/index.ts";
import { interpolate, MeshTriangle } from "../meshes/triangle.ts";
import { sampleTriangle } from "../samplers/warps.ts";
import type { World } from "../world.ts";
import { emitterPoint, emitterSample, firstLightOfEach, solidAnglePdf } from "./area.ts";
import { ALIAS_ROW, splitIntoPatches, type Patch } from "./mesh-patches.ts";
import { SphericalTriangle } from "./spherical-triangle.ts";

/** Every instance of a mesh has patches of its own, and at least one. */
const MAX_PATCHES = { ofMesh: 256, ofScene: 16_384 };
/** Below this, sampling a triangle by area is as good, and rounds better. */
const MIN_SOLID_ANGLE = 0.05;

/** `aliasTableAt` counts rows of `ALIAS_ROW` from the start of the buffer. */
type MeshLight = LightId & { patch: Patch; aliasTableAt: number };

type MeshLightRow = Record<"first" | "count" | "aliasTableAt" | "firstTriangle" | "firstMesh", number> & {
  isGraph: boolean;
};

/** A mesh's patches are consecutive. Instances with the same emission image share their alias table. Only
 * BSDF sampling finds the light of strands and points. */
function meshLightsOf(data: SceneData, { meshOf, images }: Assets): MeshLight[] {
  const emitters = [...data.staticScene.meshes.entries()].filter(
    ([, placed]) => propertiesOf(placed.material).isEmissive && !meshOf(placed).capsules,
  );
  const maxPatches = Math.min(MAX_PATCHES.ofMesh, Math.ceil(MAX_PATCHES.ofScene / emitters.length));
  const known = new Map<Mesh, Map<string, { patches: Patch[]; aliasTableAt: number }>>();
  return emitters.flatMap(([owner, placed]) => {
    const mesh = meshOf(placed);
    const source = textureInputsOf(placed.material!).emission?.source;
    const map = source && "file" in source ? (source as unknown as Posed<ImageMap>) : undefined;
    const key = JSON.stringify(map ?? null);
    const byMap = known.get(mesh) ?? known.set(mesh, new Map()).get(mesh)!;
    if (!byMap.has(key)) {
      const { patches, aliasTable } = splitIntoPatches(mesh, maxPatches, map, map && images.get(map.file));
      byMap.set(key, { patches, aliasTableAt: data.constants(aliasTable).start / ALIAS_ROW.words });
    }
    const { patches, aliasTableAt } = byMap.get(key)!;
    return patches.map((patch): MeshLight => ({ type: "mesh", owner, patch, aliasTableAt }));
  });
}

export class MeshLights implements LightSet {
  readonly ids: MeshLight[];
  private readonly table: Table<MeshLightRow>;
  /** For each mesh, its first patch. The alias tables are in the same buffer. */
  private readonly firstLights: Block;

  constructor(
    private readonly world: World,
    assets: Assets,
  ) {
    const { data, geometry } = world;
    const { firstTriangles, firstMeshes } = geometry.meshes;
    this.ids = meshLightsOf(data, assets);
    this.firstLights = firstLightOfEach(data, data.staticScene.meshes.length, this.ids);
    this.table = data.table(() =>
      this.ids.map(({ owner, patch: { first, count }, aliasTableAt }) => ({
        first,
        count,
        aliasTableAt,
        firstTriangle: firstTriangles[owner],
        firstMesh: firstMeshes[owner],
        isGraph: data.staticScene.meshes[owner].material?.type === "graph",
      })),
    );
  }

  bounds({ meshes }: PosedScene): LightBounds[] {
    return this.ids.map(({ owner, patch }) => {
      const { toWorld, joints, material } = meshes[owner];
      const frame = joints?.[0] ?? toWorld;
      const [x, y, z] = frame.axes;
      const areaScale = Math.max(
        ...[
          [x, y],
          [y, z],
          [z, x],
        ].map(([first, second]) => length(crossOfVectors(first, second))),
      );
      const power = powerOf(brightnessOf(propertiesOf(material).emission), patch.weight * areaScale);
      const ball = { isLocal: true, center: mapPoint(frame, patch.center), radius: patch.radius * longestAxis(frame) };
      if (!patch.plane) return { ...ball, power };
      const axis = unitVector(crossOfVectors(mapDirection(frame, patch.plane[0]), mapDirection(frame, patch.plane[1])));
      return { ...ball, power: power / MEAN_SHOWN_AREA, axis, isFlat: true };
    });
  }

  sample(light: Entry, receiver: Receiver, u: VertexSamples): LightSample {
    const { data, geometry } = this.world;
    const row = this.table.at(light);
    // Pick a triangle by Walker's alias method.
    const scaled = mul(u.lightTriangle, row.count);
    const bin = min(floor(scaled), sub(row.count, 1));
    const own = uint.fromFloat(add(row.first, bin));
    const keepsOwn = lt(sub(scaled, bin), this.aliasField(row, own, ALIAS_ROW.threshold));
    const inMesh = uint.select(keepsOwn, own, uint.fromFloat(this.aliasField(row, own, ALIAS_ROW.alias)));
    const triangle = uint.add(inMesh, uint.fromFloat(row.firstTriangle));

    // Pick a point on it.
    const firstMesh = uint.fromFloat(row.firstMesh);
    const { corners } = MeshTriangle.found(geometry.meshes, firstMesh, triangle);
    const seen = new SphericalTriangle(corners, receiver.point);
    function bySolidAngle(): Vec3 {
      const wi = seen.sample(u.lightPoint);
      const normal = cross(sub(corners[1], corners[0]), sub(corners[2], corners[0]));
      return along(receiver.point, wi, div(dot(sub(corners[0], receiver.point), normal), dot(wi, normal)));
    }
    const target = choose(interpolate(corners, sampleTriangle(u.lightPoint)), [[isNear(row, seen), bySolidAngle]]);
    const primitive = uint.add(firstMesh, geometry.shapes.allRows.length);
    const point = emitterPoint(receiver.point, target, primitive, triangle);
    const surfaces = this.ids.map(({ owner }) => data.staticScene.surfaceOfMesh(owner));
    return emitterSample(this.world, receiver, point, surfaces, (hit) => this.pdf(light, receiver, point.wi, hit));
  }

  find(hit?: SurfaceInteraction): Float {
    if (!hit) return NO_LIGHT_FOUND;
    // Every emissive mesh has patches.
    const patch = (): Float => {
      const first = loadFloat(this.firstLights.buffer, hit.mesh, this.firstLights.start);
      const row = this.table.at({ index: uint.fromFloat(first), among: this.table.allRows });
      return add(first, this.aliasField(row, triangleInMesh(row, hit), ALIAS_ROW.patch));
    };
    return choose<Float>(NO_LIGHT_FOUND, [[this.world.geometry.isMesh(hit.entry), patch]]);
  }

  pdf(light: Entry, receiver: Receiver, wi: Vec3, hit: SurfaceInteraction): Float {
    const row = this.table.at(light);
    const pmf = this.aliasField(row, triangleInMesh(row, hit), ALIAS_ROW.pmf);
    const triangle = this.world.geometry.triangleOf(hit);
    const seen = new SphericalTriangle(triangle.corners, receiver.point);
    const byArea = solidAnglePdf(div(pmf, triangle.area), receiver.point, wi, hit);
    return select(isNear(row, seen), div(pmf, seen.solidAngle), byArea);
  }

  private aliasField(row: Fields<MeshLightRow>, triangle: Uint, field: number): Float {
    const index = uint.add(triangle, uint.fromFloat(row.aliasTableAt));
    return loadField(this.firstLights.buffer, uint.mul(index, ALIAS_ROW.words), field);
  }
}

/** Other materials are always sampled by area, which keeps their pixels. */
const isNear = ({ isGraph }: Fields<MeshLightRow>, { solidAngle }: SphericalTriangle): Mask =>
  and(isGraph, gt(solidAngle, MIN_SOLID_ANGLE));

const triangleInMesh = (row: Fields<MeshLightRow>, hit: SurfaceInteraction): Uint =>
  uint.sub(hit.triangle, uint.fromFloat(row.firstTriangle));
