import {
  add,
  and,
  choose,
  cross,
  dot,
  gt,
  lengthSquared,
  lt,
  min,
  mul,
  not,
  safeDivide,
} from "../../../lanes/index.ts";
import {
  safeUnit,
  select,
  sqrt,
  sub,
  uint,
  vec3,
  ZERO,
  type Float,
  type Mask,
  type Vec3,
} from "../../../lanes/index.ts";
import type { Geometry } from "../../aggregates/geometry.ts";
import { toGraphSpace, type AttributeValue, type Space, type UvTangent } from "../../base/graph-point.ts";
import type { SurfaceInteraction } from "../../base/interaction.ts";
import { FAR } from "../../base/ray.ts";
import type { SceneData } from "../../data/scene-data.ts";
import type { Entry } from "../../data/table.ts";
import { interpolate, type MeshTriangle } from "../../meshes/triangle.ts";
import { directionFromWorld, directionToWorld, normalFromWorld } from "../spaces.ts";
import { attributeOf, NO_ATTRIBUTE, OF_VERTEX } from "./attributes.ts";
import type { ObjectTables } from "./object-tables.ts";
import type { Probes } from "./probes.ts";

/** What all the points of a scene's surfaces share. */
export interface SurfaceScene {
  data: SceneData;
  geometry: Geometry;
  objects: ObjectTables;
  probes: Probes;
}

/** Records only one of the two if the mask is known. */
const either = <T>(mask: Mask, like: T, yes: () => T, no: () => T): T =>
  choose(like, [
    [mask, yes],
    [not(mask), no],
  ]);

/** The members of a `GraphPoint` that come from the hit's object and its vertices. */
export class SurfaceCoordinates {
  constructor(
    protected readonly scene: SurfaceScene,
    protected readonly hit: SurfaceInteraction,
  ) {}

  get position(): Vec3 {
    return toGraphSpace(this.hit.point);
  }

  get objectSpace(): Space {
    return this.scene.objects.space(this.object);
  }

  get objectRandom(): Float {
    return this.scene.objects.random(this.object);
  }

  get generated(): Vec3 {
    const { isFound, vector } = this.attribute(OF_VERTEX.generated);
    return either(
      isFound,
      ZERO,
      () => vector,
      () => this.scene.objects.generated(this.object, this.position),
    );
  }

  get uv(): Vec3 {
    const fromTop = (): Vec3 => {
      const { u, v } = this.scene.geometry.uv(this.hit);
      return [u, sub(1, v), 0];
    };
    const [u, v] = choose(ZERO, [[this.scene.objects.has(this.object).uv, fromTop]]);
    return [u, v, 0];
  }

  get parametric(): Vec3 {
    const [second, third] = this.hit.barycentrics;
    const weights: Vec3 = [sub(1, add(second, third)), second, 0];
    return this.isMesh === true ? weights : select(this.isMesh, weights, this.uv);
  }

  /** An uneven scale changes how normals blend, so those of a mesh are blended in object space. */
  get baseNormal(): Vec3 {
    const { hit } = this;
    const local = (normal: Vec3): Vec3 => normalFromWorld(this.objectSpace, toGraphSpace(normal));
    const onMesh = (): Vec3 => safeUnit(interpolate(this.triangle.cornerNormals.map(local), hit.barycentrics));
    return either(this.isTriangle, ZERO, onMesh, () => local(mul(hit.normal, select(hit.isFront, 1, -1))));
  }

  /** The shading normal as it was before true displacement. A mesh that has vertex normals has kept them. */
  get undisplacedNormal(): Vec3 {
    const { hit, object } = this;
    const { isFound, offset } = this.scene.objects.vertexAttribute(object, OF_VERTEX.displacement);
    const ofFlatMesh = (): Vec3 => {
      const moves = this.triangle.attribute(uint.fromFloat(offset));
      const now = this.triangle.corners.map(toGraphSpace);
      const before = now.map((corner, at) =>
        sub(corner, directionToWorld(this.objectSpace, toGraphSpace(vec3((axis) => moves[at][axis])))),
      );
      const [was, is] = [before, now].map(([a, b, c]) => cross(sub(b, a), sub(c, a)));
      return mul(safeUnit(was), select(lt(dot(is, toGraphSpace(hit.normal)), 0), -1, 1));
    };
    const isFlat = isFound !== false && and(isFound, not(this.scene.objects.has(object).normals));
    return choose(toGraphSpace(hit.interpolatedNormal), [[isFlat, ofFlatMesh]]);
  }

  get edgeDistance(): Float {
    const onMesh = (): Float => {
      const { corners } = this.triangle;
      const squares = corners.map((corner, at) => {
        const edge = sub(corners[(at + 1) % 3], corner);
        return safeDivide(lengthSquared(cross(edge, sub(this.hit.point, corner))), lengthSquared(edge));
      });
      return sqrt(min(squares[0], squares[1], squares[2]));
    };
    return choose<Float>(FAR, [[this.isTriangle, onMesh]]);
  }

  attribute(name: string): AttributeValue {
    const place = this.scene.objects.vertexAttribute(this.object, name);
    const interpolated = (): AttributeValue =>
      attributeOf(this.triangle.interpolatedAt(uint.fromFloat(place.offset), this.hit.barycentrics), place.width);
    return choose(NO_ATTRIBUTE, [[place.isFound, interpolated]]);
  }

  objectAttribute(name: string): AttributeValue {
    return this.scene.objects.attribute(this.object, name);
  }

  /** A mesh's own tangents serve every UV map that has none by name, since only they follow a deformation. */
  uvTangent(uvMap: string): UvTangent {
    const named = this.attribute(OF_VERTEX.tangent + uvMap);
    const own: UvTangent = { isFound: true, axis: named.vector, handedness: named.alpha };
    const unnamed = (): UvTangent => {
      const { tangents } = this.scene.objects.has(this.object);
      const { isFound, axis, handedness } = either(tangents, own, this.storedTangent, this.tangentFromUv);
      const { objectSpace } = this;
      const [x, y, z] = objectSpace.axes;
      const mirroring = select(lt(dot(cross(x, y), z), 0), -1, 1);
      const local = directionFromWorld(objectSpace, toGraphSpace(axis));
      return { isFound, axis: select(tangents, local, safeUnit(local)), handedness: mul(handedness, mirroring) };
    };
    return either(named.isFound, own, () => own, unnamed);
  }

  protected get object(): Entry {
    return this.scene.objects.entryOf(this.hit);
  }

  protected get isMesh(): Mask {
    return this.scene.geometry.isMesh(this.hit.entry);
  }

  protected get isTriangle(): Mask {
    return this.scene.geometry.isTriangle(this.hit);
  }

  protected get triangle(): MeshTriangle {
    return this.scene.geometry.triangleOf(this.hit);
  }

  /** These two are in the scene's space. */
  private readonly storedTangent = (): UvTangent => ({
    isFound: true,
    ...this.triangle.tangent(this.hit.barycentrics),
  });

  private readonly tangentFromUv = (): UvTangent => {
    const { dpdu, dpdv } = this.scene.geometry.uv(this.hit);
    // The scene's v runs down an image, against the bitangent.
    const turn = mul(dot(cross(this.hit.normal, dpdu), dpdv), select(this.hit.isFront, 1, -1));
    const isFound = and(this.scene.objects.has(this.object).uv, gt(lengthSquared(dpdu), 0));
    return { isFound, axis: select(isFound, dpdu, ZERO), handedness: select(lt(turn, 0), 1, -1) };
  };
}
