import { add, and, choose, gt, max, mul, neg, not, onceInScope, select, sub, ZERO } from "../../lanes/index.ts";
import type { Float, Mask, Vec3 } from "../../lanes/index.ts";
import { NO_STRAND, toGraphSpace, toSceneSpace, type GraphPoint } from "../base/graph-point.ts";
import type { OcclusionQuery, Space, Stencil, Strand, UvTangent } from "../base/graph-point.ts";
import type { Barycentrics, SurfaceInteraction } from "../base/interaction.ts";
import { CAMERA_RAY, type PathState } from "../base/path-state.ts";
import { reflect } from "../base/ray.ts";
import { axisPointOf } from "../meshes/capsule.ts";
import { OF_VERTEX } from "./points/attributes.ts";
import { directionsAcross, radialTangent, unitOr } from "./points/directions.ts";
import { SurfaceCoordinates, type SurfaceScene } from "./points/surface-coordinates.ts";
import { viewOf } from "./points/view.ts";
import { directionToWorld, normalFromWorld, pointFromWorld } from "./spaces.ts";

/** Each stencil records a graph twice more, so further filter widths share the first. */
const MAX_STENCILS = 8;

/** A hit, as a graph sees it. */
export class SurfacePoint extends SurfaceCoordinates implements GraphPoint {
  private readonly stencils = new Map<Float, () => Stencil>();
  private readonly probed: { query: unknown[]; answer: () => unknown }[] = [];

  /** `normalOf` gives the shading normal. `center` is set on the other points of its stencils. */
  constructor(
    scene: SurfaceScene,
    hit: SurfaceInteraction,
    private readonly normalOf = (): Vec3 => toGraphSpace(hit.interpolatedNormal),
    private readonly center?: SurfacePoint,
  ) {
    super(scene, hit);
  }

  get normal(): Vec3 {
    return this.normalOf();
  }

  get trueNormal(): Vec3 {
    return toGraphSpace(this.hit.normal);
  }

  get tangent(): Vec3 {
    const { isStrand, tangent } = this.strand;
    return isStrand === true ? tangent : select(isStrand, tangent, radialTangent(this, "z"));
  }

  get strand(): Strand {
    const onCapsule = (): Strand => {
      const { center, radius, tangent } = axisPointOf(this.triangle, this.hit.barycentrics[0]);
      const isPoint = this.triangle.hasForm("spheres");
      return { isStrand: not(isPoint), isPoint, center: toGraphSpace(center), radius, tangent: toGraphSpace(tangent) };
    };
    return choose(NO_STRAND, [[this.scene.geometry.isCapsule(this.hit), onCapsule]]);
  }

  get incoming(): Vec3 {
    return toGraphSpace(neg(this.hit.direction));
  }

  get isBackfacing(): Mask {
    return not(this.hit.isFront);
  }

  get path(): PathState {
    return this.hit.path ?? CAMERA_RAY;
  }

  get rayLength(): Float {
    return this.hit.distance;
  }

  /** A hit's own footprint is one sample's, and is 0 for emission and shadows. */
  get footprint(): Float {
    const { data } = this.scene;
    const { footprint, blur } = this.hit;
    return max(viewOf(data).pixelWidthAt(this.position), mul(footprint, Math.sqrt(data.settings.samples)), blur);
  }

  get objectNormal(): Vec3 {
    const { hit } = this;
    const turn = (): Vec3 =>
      sub(mul(this.triangle.interpolatedNormal(hit.barycentrics), select(hit.isFront, 1, -1)), hit.interpolatedNormal);
    const sinceCenter = choose(ZERO, [[!!this.center && this.isTriangle, turn]]);
    return normalFromWorld(this.objectSpace, add(this.normal, toGraphSpace(sinceCenter)));
  }

  get reflection(): Vec3 {
    return reflect(neg(this.incoming), this.normal);
  }

  get cameraSpace(): Space {
    return viewOf(this.scene.data).space;
  }

  get inCamera(): Vec3 {
    return pointFromWorld(this.cameraSpace, this.position);
  }

  get inWindow(): Vec3 {
    return viewOf(this.scene.data).window(sub(this.position, this.cameraSpace.origin));
  }

  /** As in Cycles, it is the same at all the points of a stencil. */
  override uvTangent(uvMap: string): UvTangent {
    return this.center?.uvTangent(uvMap) ?? super.uvTangent(uvMap);
  }

  /** A stencil's points share their centre's stencils, so bumps that feed bumps do not multiply the points. */
  stencil(filterWidth: Float): Stencil {
    if (this.center) return this.center.stencil(filterWidth);
    const { stencils } = this;
    if (!stencils.has(filterWidth) && stencils.size < MAX_STENCILS) {
      const make = (): Stencil => {
        const step = mul(this.footprint, filterWidth);
        const directions = directionsAcross(this.trueNormal);
        const neighbours = directions.map((direction) => this.movedBy(toSceneSpace(mul(direction, step))));
        return { center: this, neighbours, directions, step };
      };
      stencils.set(filterWidth, onceInScope(make));
    }
    return (stencils.get(filterWidth) ?? [...stencils.values()][0])();
  }

  /** The same place on the mesh, before true displacement moved it. */
  undisplaced(): SurfacePoint {
    const offset = directionToWorld(this.objectSpace, toGraphSpace(this.attribute(OF_VERTEX.displacement).vector));
    const hit = { ...this.hit, point: sub(this.hit.point, toSceneSpace(offset)) };
    return new SurfacePoint(this.scene, hit, this.normalOf, this.center ?? this);
  }

  openness(query: OcclusionQuery): Float {
    return this.probe(["openness", ...query.normal, query.distance, query.samples, query.isLocal], (hit) =>
      this.scene.probes.openness(hit, { ...query, normal: toSceneSpace(query.normal) }),
    );
  }

  /** A blurred reflection cannot show a bevel. */
  roundedNormal(radius: Float, samples: number): Vec3 {
    const outward = this.probe(["bevel", radius, samples], (hit) =>
      choose(ZERO, [
        [and(gt(radius, 0), not(this.path.isBlurred)), () => this.scene.probes.nearbyNormals(hit, radius, samples)],
      ]),
    );
    return unitOr(mul(toGraphSpace(outward), select(this.hit.isFront, 1, -1)), this.normal);
  }

  /** A stencil's points share their centre's rays, whose noise would otherwise become a slope. They are traced once. */
  private probe<Answer>(query: unknown[], trace: (hit: SurfaceInteraction) => Answer): Answer {
    const { hit, probed } = this.center ?? this;
    const earlier = probed.find((each) => query.every((part, at) => part === each.query[at]));
    if (!earlier) probed.push({ query, answer: onceInScope(() => trace(hit)) });
    return (earlier ?? probed.at(-1)!).answer() as Answer;
  }

  private movedBy(offset: Vec3): SurfacePoint {
    const { hit } = this;
    const onMesh = (): Barycentrics => this.triangle.barycentricsMoved(hit.barycentrics, offset);
    const barycentrics = choose(hit.barycentrics, [[this.isTriangle, onMesh]]);
    return new SurfacePoint(this.scene, { ...hit, point: add(hit.point, offset), barycentrics }, this.normalOf, this);
  }
}
