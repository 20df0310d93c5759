// Decides which meshes share a BVH. Fewer, larger BVHs trace faster; instances save memory and rebuilding.
import { isStill } from "../../../src/scene/affine.ts";
import type { PlacedMesh } from "../../../src/scene/flatten.ts";
import type { Mesh } from "../../../src/scene/geometry/mesh.ts";
import { isDisplaced, isSeeThrough, mayPassLight } from "../materials/index.ts";

export interface MeshBatch {
  /** `world` triangles are stored in world space, and `instanced` ones in object space. */
  kind: "world" | "instanced";
  /** Whether its stored vertices change from pose to pose. */
  deforms: boolean;
  /** Whether it holds strands and points, and not triangles. */
  hasCapsules: boolean;
  /** Numbers of placed meshes. An instanced batch's are consecutive, and those of its first instance. */
  members: number[];
  /** The first mesh of each instance. */
  instances: number[];
}

export type MeshOf = (placed: PlacedMesh) => Mesh;

/** Still instances are copied into the world's BVH until the copies come to this many triangles. */
const MAX_COPIED_TRIANGLES = 100_000;

/** A copy of a morphed mesh may be deformed for every pose, so fewer are worth making. */
const MAX_MORPHED_COPIES_TRIANGLES = 10_000;

export const triangleCount = ({ indices }: Mesh): number => indices.length / 3;

/** Meshes that move as one, such as those of one object's materials. */
interface Run {
  shape: "rigid" | "morphed" | "skinned";
  members: number[];
}

const shapeOf = ({ joints, mesh: { weights } }: PlacedMesh, { skin, targets }: Mesh): Run["shape"] =>
  skin && joints?.length ? "skinned" : targets && weights ? "morphed" : "rigid";

const hasAnimatedWeights = ({ mesh }: PlacedMesh): boolean => !!mesh.weights?.some(Number.isNaN);

function deformsInWorld(placed: PlacedMesh, shape: Run["shape"]): boolean {
  const transforms = shape === "skinned" ? placed.joints! : [placed.toWorld];
  return shape !== "rigid" && (hasAnimatedWeights(placed) || !transforms.every(isStill));
}

function runsOf(meshes: PlacedMesh[], meshOf: MeshOf): Run[] {
  const uses = new Map<string, number>();
  for (const { mesh } of meshes) uses.set(mesh.file, (uses.get(mesh.file) ?? 0) + 1);
  const runs: Run[] = [];
  meshes.forEach((placed, index) => {
    const shape = shapeOf(placed, meshOf(placed));
    const run = runs.at(-1);
    const before = meshes[index - 1];
    const extendsRun =
      run?.shape === shape &&
      before.toWorld === placed.toWorld &&
      !meshOf(before).capsules === !meshOf(placed).capsules &&
      deformsInWorld(before, shape) === deformsInWorld(placed, shape) &&
      uses.get(before.mesh.file) === uses.get(placed.mesh.file);
    if (extendsRun) run.members.push(index);
    else runs.push({ shape, members: [index] });
  });
  return runs;
}

/** Groups the runs that have the same triangles in object space at all times. A skinned one is like no other. */
function groupsOf(runs: Run[], meshes: PlacedMesh[], meshOf: MeshOf): Run[][] {
  const weightTracks = new Map<unknown, number>();
  function weightsOf(placed: PlacedMesh): unknown {
    const { weights } = placed.mesh;
    if (!hasAnimatedWeights(placed)) return weights;
    if (!weightTracks.has(weights)) weightTracks.set(weights, weightTracks.size);
    return weightTracks.get(weights);
  }
  // Displacement can make several meshes of one file.
  const numbers = new Map<Mesh, number>();
  const groups = new Map<string | Run, Run[]>();
  for (const run of runs) {
    const parts = run.members.map((index) => {
      const { material } = meshes[index];
      const mesh = meshOf(meshes[index]);
      if (!numbers.has(mesh)) numbers.set(mesh, numbers.size);
      const weights = run.shape === "morphed" && weightsOf(meshes[index]);
      return [
        isDisplaced(material) ? numbers.get(mesh) : meshes[index].mesh.file,
        isSeeThrough(material),
        mayPassLight(material),
        weights,
      ];
    });
    const key = run.shape === "skinned" ? run : JSON.stringify(parts);
    if (groups.has(key)) groups.get(key)!.push(run);
    else groups.set(key, [run]);
  }
  return [...groups.values()];
}

/** Takes the meshes of the static pose. */
export function batchesOf(meshes: PlacedMesh[], meshOf: MeshOf): MeshBatch[] {
  const trianglesIn = (members: number[]): number =>
    members.reduce((sum, index) => sum + triangleCount(meshOf(meshes[index])), 0);
  const copiesOf = (group: Run[]): number => (group.length - 1) * trianglesIn(group[0].members);
  const inWorld: Run[][] = [];
  const instanced: Omit<MeshBatch, "hasCapsules">[] = [];
  let copied = 0;
  for (const group of groupsOf(runsOf(meshes, meshOf), meshes, meshOf).sort((a, b) => copiesOf(a) - copiesOf(b))) {
    const { shape, members } = group[0];
    const instances = group.map((run) => run.members[0]);
    const isCopied =
      shape === "rigid"
        ? instances.every((first) => isStill(meshes[first].toWorld)) && copied + copiesOf(group) <= MAX_COPIED_TRIANGLES
        : copiesOf(group) <= MAX_MORPHED_COPIES_TRIANGLES;
    const deforms = shape === "morphed" && members.some((index) => hasAnimatedWeights(meshes[index]));
    if (isCopied) inWorld.push(group);
    else instanced.push({ kind: "instanced", deforms, members, instances });
    if (isCopied && shape === "rigid") copied += copiesOf(group);
  }
  const runs = inWorld.flat().sort((a, b) => a.members[0] - b.members[0]);
  const deforms = ({ shape, members }: Run): boolean => deformsInWorld(meshes[members[0]], shape);
  const stillMembers = runs.flatMap((run) => (deforms(run) ? [] : run.members));
  const hasCapsules = (index: number): boolean => !!meshOf(meshes[index]).capsules;
  const ofWorld = (members: number[], deforms: boolean): Omit<MeshBatch, "hasCapsules"> => ({
    kind: "world",
    deforms,
    members,
    instances: [],
  });
  const batches = [
    ofWorld(
      stillMembers.filter((index) => !hasCapsules(index)),
      false,
    ),
    ofWorld(stillMembers.filter(hasCapsules), false),
    ...runs.filter(deforms).map(({ members }) => ofWorld(members, true)),
    ...instanced,
  ];
  return batches
    .filter(({ members }) => trianglesIn(members) > 0)
    .map((batch) => ({ ...batch, hasCapsules: hasCapsules(batch.members[0]) }));
}
