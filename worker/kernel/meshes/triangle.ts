// One stored triangle, as shading sees it.
import { CAPSULE_FORMS, type CapsuleForm } from "../../../src/scene/geometry/mesh.ts";
import { RADIUS_AT } from "../../accel/capsules.ts";
import {
  abs,
  add,
  clamp,
  cross,
  div,
  dot,
  gt,
  length,
  lengthSquared,
  loadField,
  loadUintField,
} from "../../lanes/index.ts";
import {
  max,
  maxComponent,
  min,
  mul,
  neg,
  not,
  power,
  select,
  sqrt,
  sub,
  uint,
  unit,
  vec3,
  ZERO,
} from "../../lanes/index.ts";
import type { Float, Mask, Uint, Vec3 } from "../../lanes/index.ts";
import type { Barycentrics, WorldUv } from "../base/interaction.ts";
import type { Ray, RaySource } from "../base/ray.ts";
import { MESH_RECORD, TRIANGLE, type MeshStore } from "./store.ts";
import { NO_NORMAL, NORMAL_AT, offsetIn, unpackNormal, type Attribute } from "./vertices.ts";

/** The ray epsilon, relative to the largest coordinate that went into a vertex and to the triangle's size. */
const EPSILON = { ofPosition: 1e-6, ofSize: 4e-6 };

/** Normalises. It scales first, since a tiny or huge normal's squared length does not fit in 32 bits. */
const direction = (vector: Vec3): Vec3 => unit(mul(vector, div(1, maxComponent(abs(vector)))));

export const interpolate = <T extends Float | Vec3>([a, b, c]: T[], [second, third]: Barycentrics): T =>
  add(a, mul(sub(b, a) as T, second) as T, mul(sub(c, a) as T, third) as T) as T;

const meshInInstance = ({ buffer }: MeshStore, triangle: Uint): Uint =>
  loadUintField(buffer, uint.mul(triangle, TRIANGLE.words), TRIANGLE.mesh);

/** Each field is loaded where it is first used. */
export class MeshTriangle {
  constructor(
    private readonly store: MeshStore,
    readonly mesh: Uint,
    readonly triangle: Uint,
  ) {}

  /** Takes what traversal found: the first mesh of the instance, and the triangle. */
  static found(store: MeshStore, firstMesh: Uint, triangle: Uint): MeshTriangle {
    return new MeshTriangle(store, uint.add(meshInInstance(store, triangle), firstMesh), triangle);
  }

  get asSource(): RaySource {
    const firstMesh = uint.sub(this.mesh, meshInInstance(this.store, this.triangle));
    return { firstMesh: this.isPlaced ? uint.toFloat(firstMesh) : 0, triangle: uint.toFloat(this.triangle) };
  }

  get surface(): Uint {
    return this.field(MESH_RECORD.surface);
  }

  /** Whether it stands for a capsule, which has only its corners, its radii and its attributes. */
  get isCapsule(): Mask {
    return not(this.hasForm("triangles"));
  }

  get isRound(): Mask {
    return not(this.hasForm("ribbons"));
  }

  /** In world space. */
  get radii(): Float[] {
    const scale = this.isPlaced ? power(abs(dot(cross(this.axes[0], this.axes[1]), this.axes[2])), 1 / 3) : 1;
    return this.vertices.map((vertex) => mul(loadField(this.store.buffer, vertex, RADIUS_AT), scale));
  }

  /** In world space. */
  get corners(): Vec3[] {
    return this.vertices.map((vertex) => add(this.toWorld(this.vectorAt(vertex)), this.origin));
  }

  get edges(): [Vec3, Vec3] {
    const [a, b, c] = this.corners;
    return [sub(b, a), sub(c, a)];
  }

  /** Points to the front, and is as long as twice the area. */
  private get crossed(): Vec3 {
    return mul(cross(...this.edges), this.side);
  }

  get normal(): Vec3 {
    return direction(this.crossed);
  }

  get area(): Float {
    return mul(dot(this.crossed, this.normal), 0.5);
  }

  get epsilon(): Float {
    const [first, second] = this.edges;
    const place = max(maxComponent(abs(this.corners[0])), maxComponent(abs(this.origin)));
    return add(mul(place, EPSILON.ofPosition), mul(maxComponent(max(abs(first), abs(second))), EPSILON.ofSize));
  }

  /** A lower bound on the distance to the nearest edge. No edge is longer than twice the longer of these two. */
  edgeDistance([u, v]: Barycentrics): Float {
    const longer = sqrt(max(...(this.edges.map(lengthSquared) as [Float, Float])));
    return div(mul(min(u, v, sub(sub(1, u), v)), this.area), longer);
  }

  /** Where a ray crosses its plane, clamped to the triangle. */
  barycentricsAt(ray: Ray): Barycentrics {
    const [first, second] = this.edges;
    const swept = cross(sub(ray.origin, this.corners[0]), ray.direction);
    const perArea = div(1, dot(cross(first, second), ray.direction));
    const u = clamp(neg(mul(dot(second, swept), perArea)), 0, 1);
    return [u, clamp(mul(dot(first, swept), perArea), 0, sub(1, u))];
  }

  /** The barycentrics after a step in its plane, which may leave it. */
  barycentricsMoved([u, v]: Barycentrics, step: Vec3): Barycentrics {
    const [first, second] = this.edges;
    const dual = mul(this.normal, div(this.side, mul(this.area, 2)));
    return [add(u, dot(cross(step, second), dual)), add(v, dot(cross(first, step), dual))];
  }

  /** Points to the front. */
  interpolatedNormal(barycentrics: Barycentrics): Vec3 {
    if (!this.store.attributes.has("normals")) return this.normal;
    const packed = this.packedNormals;
    const normal = direction(this.normalToWorld(interpolate(packed.map(unpackNormal).map(unit), barycentrics)));
    const facing = select(uint.eq(packed[0], NO_NORMAL), 0, dot(normal, this.normal));
    return select(gt(abs(facing), 0), select(gt(facing, 0), normal, neg(normal)), this.normal);
  }

  /** The vertices' normals in the world, pointing to the front. They may have any length. */
  get cornerNormals(): Vec3[] {
    if (!this.store.attributes.has("normals")) return [this.normal, this.normal, this.normal];
    return this.packedNormals.map((packed) =>
      select(uint.eq(packed, NO_NORMAL), this.normal, mul(this.normalToWorld(unpackNormal(packed)), this.mirroring)),
    );
  }

  /**
   * How far toward `side` the smooth surface lies: the interpolated height of the vertices' tangent planes. Shadow rays
   * start there, which avoids the shadow terminator artefact.
   */
  terminatorOffset(barycentrics: Barycentrics, side: Vec3): Float {
    const { corners, packedNormals } = this;
    const heights = packedNormals.map((packed, corner) => {
      const normal = direction(this.normalToWorld(unpackNormal(packed)));
      const height = dot(sub(corners[corner], interpolate(corners, barycentrics)), normal);
      return max(0, select(gt(dot(normal, side), 0), height, neg(height)));
    });
    return select(uint.eq(packedNormals[0], NO_NORMAL), 0, interpolate(heights, barycentrics));
  }

  hasForm(form: CapsuleForm | "triangles"): Mask {
    const { forms } = this.store;
    const number = ["triangles", ...CAPSULE_FORMS].indexOf(form);
    return forms.has(form) && (forms.size === 1 || uint.eq(this.field(MESH_RECORD.form), number));
  }

  has(name: Attribute): Mask {
    return this.store.attributes.has(name) && not(uint.eq(offsetIn(this.field(MESH_RECORD.offsets), name), 0));
  }

  /** Four numbers for each corner, of which the attribute may use fewer. They mean nothing if the mesh lacks it. */
  attribute(offset: Uint): Float[][] {
    return this.vertices.map((vertex) =>
      [0, 1, 2, 3].map((part) => loadField(this.store.buffer, uint.add(vertex, offset), part)),
    );
  }

  offsetOf(name: Attribute): Uint {
    return this.store.attributes.has(name) ? offsetIn(this.field(MESH_RECORD.offsets), name) : 0;
  }

  interpolated(name: Attribute, barycentrics: Barycentrics): Float[] {
    return this.interpolatedAt(this.offsetOf(name), barycentrics);
  }

  interpolatedAt(offset: Uint, barycentrics: Barycentrics): Float[] {
    const corners = this.attribute(offset);
    return [0, 1, 2, 3].map((part) =>
      interpolate(
        corners.map((corner) => corner[part]),
        barycentrics,
      ),
    );
  }

  /** The mesh's own tangent in the world, and on which side of it the bitangent lies. */
  tangent(barycentrics: Barycentrics): { axis: Vec3; handedness: Float } {
    const [x, y, z, handedness] = this.interpolated("tangents", barycentrics);
    return { axis: this.toWorld([x, y, z]), handedness: mul(handedness, this.mirroring) };
  }

  uv(barycentrics: Barycentrics, usesSecondSet: Mask): WorldUv {
    const offset = uint.select(usesSecondSet, this.offsetOf("uv1"), this.offsetOf("uv0"));
    const corners = this.attribute(offset);
    const [us, vs] = [0, 1].map((part) => corners.map((corner) => select(uint.eq(offset, 0), 0, corner[part])));
    const [[du1, du2], [dv1, dv2]] = [us, vs].map(([a, b, c]) => [sub(b, a), sub(c, a)]);
    const [first, second] = this.edges;
    const turn = sub(mul(du1, dv2), mul(du2, dv1));
    const perLength = div(select(gt(turn, 0), 1, -1), length(first));
    return {
      u: interpolate(us, barycentrics),
      v: interpolate(vs, barycentrics),
      dpdu: mul(sub(mul(first, dv2), mul(second, dv1)), perLength),
      dpdv: mul(sub(mul(second, du1), mul(first, du2)), perLength),
      uvDensity: select(this.isCapsule, 0, sqrt(div(abs(turn), mul(this.area, 2)))),
    };
  }

  private get vertices(): Uint[] {
    return [0, 1, 2].map((corner) => loadUintField(this.store.buffer, uint.mul(this.triangle, TRIANGLE.words), corner));
  }

  private get packedNormals(): Uint[] {
    return this.vertices.map((vertex) => loadUintField(this.store.buffer, vertex, NORMAL_AT));
  }

  private get isPlaced(): boolean {
    return this.store.batches.some(({ kind }) => kind === "instanced");
  }

  /** −1 where the transform of the stored vertices mirrors them. */
  private get mirroring(): Float {
    return this.isPlaced ? select(gt(dot(cross(this.axes[0], this.axes[1]), this.axes[2]), 0), 1, -1) : 1;
  }

  private get side(): Float {
    return uint.asFloat(this.field(MESH_RECORD.side));
  }

  private get axes(): Vec3[] {
    return [0, 3, 6].map((axis) => vec3((part) => uint.asFloat(this.field(MESH_RECORD.axes + axis + part))));
  }

  private get origin(): Vec3 {
    return this.isPlaced ? vec3((part) => uint.asFloat(this.field(MESH_RECORD.origin + part))) : ZERO;
  }

  private field(offset: number): Uint {
    return loadUintField(this.store.buffer, uint.mul(this.mesh, MESH_RECORD.words), this.store.recordsAt + offset);
  }

  private vectorAt(vertex: Uint): Vec3 {
    return vec3((part) => loadField(this.store.buffer, vertex, part));
  }

  private toWorld(local: Vec3): Vec3 {
    return this.isPlaced
      ? add(...(this.axes.map((axis, index) => mul(axis, local[index])) as [Vec3, Vec3, Vec3]))
      : local;
  }

  /** Uses the cofactor matrix, so the result may be reversed. */
  private normalToWorld(local: Vec3): Vec3 {
    if (!this.isPlaced) return local;
    const [x, y, z] = this.axes;
    return add(mul(cross(y, z), local[0]), mul(cross(z, x), local[1]), mul(cross(x, y), local[2]));
  }
}
