// The graphs of a scene's materials. Each use records only the part of a graph that it needs.
import {
  choose,
  clamp,
  dot,
  gt,
  max,
  onceInScope,
  ONE,
  safeDivide,
  select,
  sub,
  uint,
  vec3,
  ZERO,
  type Float,
  type Vec3,
} from "../../lanes/index.ts";
import type { Geometry } from "../aggregates/geometry.ts";
import type { Closure } from "../base/bsdf.ts";
import type { GraphPoint } from "../base/graph-point.ts";
import type { SurfaceInteraction } from "../base/interaction.ts";
import type { GraphReader, ShadingPoint } from "../base/material.ts";
import type { Shader } from "../base/shader.ts";
import type { ShadingNormal } from "../bsdfs/lobes/normals.ts";
import { diffuseReflection } from "../bsdfs/lobes/oren-nayar.ts";
import { graphProgram, type Results } from "./dispatch.ts";
import { GraphEvaluator, type GraphSource } from "./evaluator.ts";
import type { GraphSet } from "./graph-set.ts";
import { lobePointOf, LobeSlots, lobesOf } from "./lobe-slots.ts";
import { OF_VERTEX } from "./points/attributes.ts";
import { bumpedNormal, FILTER_WIDTH } from "./points/directions.ts";
import type { ObjectTables } from "./points/object-tables.ts";
import { Probes, uniformAt } from "./points/probes.ts";
import type { SurfaceScene } from "./points/surface-coordinates.ts";
import { directionFromWorld, normalFromWorld, normalToWorld } from "./spaces.ts";
import { SurfacePoint } from "./surface-point.ts";

type Hit = SurfaceInteraction;

/** A hit as a procedure's argument. Its integers are floats, since a procedure takes a known number for one. */
type PackedHit = Omit<Hit, "entry" | "tint" | "mesh" | "triangle"> & Record<"surface" | "mesh" | "triangle", Float>;

function packed({ entry, mesh, triangle, ...hit }: Hit): PackedHit {
  const own: Omit<typeof hit, "tint"> & Partial<Hit> = hit;
  delete own.tint;
  return { ...own, surface: uint.toFloat(entry.index), mesh: uint.toFloat(mesh), triangle: uint.toFloat(triangle) };
}

const unpacked = ({ surface, mesh, triangle, ...hit }: PackedHit, among: number[]): Hit => ({
  ...hit,
  entry: { index: uint.fromFloat(surface), among },
  mesh: uint.fromFloat(mesh),
  triangle: uint.fromFloat(triangle),
  tint: { color: ONE, opacity: 1 },
});

/**
 * The normal that a height gives. On a mesh that true displacement has moved, the slope is taken on the surface as it
 * was, and as in Cycles, in the object's own space.
 */
function raisedNormal(point: SurfacePoint, heightAt: (point: GraphPoint) => Float): Vec3 {
  const stencil = point.stencil(FILTER_WIDTH);
  const isMoved = point.attribute(OF_VERTEX.displacement).isFound;
  if (isMoved === false) return bumpedNormal(stencil, point.normal, heightAt, 1);
  const { objectSpace } = point;
  const [center, ...neighbours] = [point, ...(stencil.neighbours as SurfacePoint[])].map((each) => each.undisplaced());
  const directions = neighbours.map(({ position }) => {
    const direction = safeDivide(sub(position, center.position), stencil.step);
    return select(isMoved, directionFromWorld(objectSpace, direction), direction);
  });
  const base = select(isMoved, normalFromWorld(objectSpace, point.normal), point.normal);
  const normal = bumpedNormal({ center, neighbours, directions, step: stencil.step }, base, heightAt, 1);
  return select(isMoved, normalToWorld(objectSpace, normal), normal);
}

/** Here a displacement only turns the shading normal. It is recorded if that normal is read. */
function shaderAt(source: GraphSource, scene: SurfaceScene, hit: Hit): Shader {
  const plain = new SurfacePoint(scene, hit);
  if (source.graph.displacement === undefined) return new GraphEvaluator(source, plain).root("surface");
  const smooth = new SurfacePoint(
    scene,
    hit,
    onceInScope(() => plain.undisplacedNormal),
  );
  const evaluator = new GraphEvaluator(source, smooth);
  const heightAt = (point: GraphPoint): Float => dot(evaluator.at(point).root("displacement"), smooth.normal);
  const normal = onceInScope(() => raisedNormal(smooth, heightAt));
  return evaluator.at(new SurfacePoint(scene, hit, normal)).root("surface");
}

const colorResults = (color: Vec3): Results => ({ ...(color as object) });
const colorIn = (results: Results): Vec3 => vec3((channel) => results[channel]);

export function surfaceGraphs(graphs: GraphSet, geometry: Geometry, objects: ObjectTables): GraphReader {
  const scene = { data: graphs.data, geometry, objects, probes: new Probes(geometry, objects) };
  function program(
    resultsOf: (shader: Shader, hit: Hit) => Results,
    isWeight?: (name: string) => boolean,
  ): (hit: Hit) => Results {
    const run = graphProgram<PackedHit>(
      graphs,
      (source, input, { owners }) => {
        const hit = unpacked(input, owners);
        return resultsOf(shaderAt(source, scene, hit), hit);
      },
      isWeight,
    );
    return (hit) => run(hit.entry, packed(hit));
  }
  const slots = new LobeSlots();
  const lobesAt = program((shader, hit) => slots.pack(shader, () => uniformAt(hit)), LobeSlots.isWeight);
  const emissionAt = program(({ emission }) => colorResults(emission));
  const transparencyAt = program(({ transparency, scattering, holdout }) => ({
    ...colorResults(transparency),
    scattering,
    holdout,
  }));
  const exitNormalAt = program((shader) => {
    const normal = lobesOf(shader)
      .flatMap(({ type, parameters }) => type.exitNormal?.(parameters) ?? [])
      .at(0);
    return normal ? { ...colorResults(normal.direction), isBumped: normal.isBumped, isFound: 1 } : { isFound: 0 };
  });
  return {
    exitClosures(point, hasSubsurface) {
      function ofGraph(): ShadingNormal {
        const { isFound, isBumped = 0, ...parts } = exitNormalAt({ ...point.hit, interpolatedNormal: point.normal });
        return { direction: select(gt(isFound, 0), colorIn(parts), point.normal), isBumped };
      }
      const normal = choose<ShadingNormal>({ direction: point.normal, isBumped: 0 }, [[hasSubsurface, ofGraph]]);
      return diffuseReflection(ONE, { normal, roughness: 0, color: ZERO }, lobePointOf(point));
    },
    closures(point: ShadingPoint): Closure[] {
      return slots.closures(lobesAt({ ...point.hit, interpolatedNormal: point.normal }), point);
    },
    emission: (hit) => colorIn(emissionAt(hit)),
    passThrough(hit) {
      const results = transparencyAt(hit);
      const [opacity, holdout] = [results.scattering, results.holdout].map((share) => clamp(share, 0, 1));
      return { opacity, holdout, transmittance: max(0, colorIn(results)) };
    },
  };
}
