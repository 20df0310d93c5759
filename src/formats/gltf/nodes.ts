// Turns a glTF's tree of nodes into the scene document's objects.
import type { JsonPath, SceneObjectInput } from "../../scene/index.ts";
import { Extras } from "../blender/extras.ts";
import { capsuleFormOf, objectExtras } from "../blender/objects.ts";
import { memoized } from "../memoized.ts";
import { isTrack, type Animated } from "../model/animated.ts";
import type { PlacedModel, Placement } from "../model/types.ts";
import type { Accessors } from "./accessors.ts";
import { importMaterial, type ImportedMaterial, type MaterialSources } from "./materials.ts";
import { isSkinned, type MeshLoader } from "./meshes.ts";
import { instanceTransforms, matrixAt, nodeTransform, type Transform } from "./transforms.ts";
import type { Tree } from "./tree.ts";

type MeshInput = Extract<SceneObjectInput, { type: "mesh" }>;

export interface NodeSources extends MaterialSources {
  accessors: Accessors;
  loadMesh: MeshLoader;
  tree: Tree;
}

/** A material from the enclosing scene may have textures of any kind. */
const BARE_NEEDS = { uvSets: [0, 1], tangents: true };

export const idOf = (node: number, { prefix }: Placement): string => `${prefix}${node}`;

/** A lone mesh needs no group around it. */
const groupOf = (children: SceneObjectInput[], own: Transform & { id?: string }): SceneObjectInput =>
  children.length === 1 && isUntransformedMesh(children[0])
    ? { ...children[0], ...own }
    : { type: "group", ...own, children };

const isUntransformedMesh = ({ type, id, matrix, scale, orientation, translate }: SceneObjectInput): boolean =>
  type === "mesh" && !(id ?? matrix ?? scale ?? orientation ?? translate);

export class NodeReader {
  readonly materials: PlacedModel["materials"] = {};
  private readonly rigidParts = new Map<number, MeshInput[]>();
  private readonly shown: Set<number>;
  /** Nodes that a skin, a camera or a lamp follows. */
  private readonly followed: Set<number>;

  constructor(
    private readonly sources: NodeSources,
    private readonly placement: Placement,
  ) {
    const { nodes, skins } = sources.file.json;
    const { shown } = sources.tree;
    const attached = shown.filter((at) => nodes[at].camera !== undefined || nodes[at].extensions?.KHR_lights_punctual);
    const usedSkins = new Set(shown.map((at) => nodes[at].skin));
    this.shown = new Set(shown);
    this.followed = new Set([...attached, ...skins.flatMap(({ joints }, at) => (usedSkins.has(at) ? joints : []))]);
  }

  /** Nodes that hold nothing are left out. */
  objects(indices: number[]): SceneObjectInput[] {
    const { file, motion } = this.sources;
    return indices.flatMap((index) => {
      const children = [...this.drawnBy(index), ...this.objects(file.json.nodes[index].children ?? [])];
      const id = this.followed.has(index) ? { id: idOf(index, this.placement) } : undefined;
      return children.length > 0 || id ? groupOf(children, { ...id, ...nodeTransform(index, file, motion) }) : [];
    });
  }

  private drawnBy(index: number): SceneObjectInput[] {
    const { mesh, extensions } = this.sources.file.json.nodes[index];
    const parts = mesh === undefined ? [] : this.withExtras(index, this.partsOf(index, mesh));
    const instancing = extensions?.EXT_mesh_gpu_instancing?.attributes ?? {};
    if (parts.length === 0 || Object.keys(instancing).length === 0) return parts;
    return instanceTransforms(instancing, this.sources.accessors).map((transform) => groupOf(parts, transform));
  }

  private extrasAt<T>(read: (extras: Extras) => T, ...path: JsonPath): T | undefined {
    const { file, motion } = this.sources;
    return file.json.extras.tabfarm && read(new Extras(file, motion, [...path, "extras", "tabfarm"]));
  }

  /** An object whose graphs read it keeps its name, which seeds its random number and tells its parts from others'. */
  private withExtras(node: number, parts: MeshInput[]): MeshInput[] {
    const own = this.extrasAt(objectExtras, "nodes", node);
    if (!own) return parts;
    const { name } = this.sources.file.json.nodes[node];
    return parts.map((part) => ({
      ...part,
      ...own,
      ...(own.attributes && { name, attributes: { ...part.attributes, ...own.attributes } }),
    }));
  }

  private partsOf(node: number, mesh: number): MeshInput[] {
    const { file, loadMesh } = this.sources;
    const skinIndex = file.json.nodes[node].skin;
    const weights = this.weightsOf(node, mesh);
    const isRigid = skinIndex === undefined && !weights;
    if (isRigid && this.rigidParts.has(mesh)) return this.rigidParts.get(mesh)!;
    const parts = file.json.meshes[mesh].primitives.flatMap((primitive, index): MeshInput[] => {
      const imported = this.placement.isBare ? undefined : this.imported(primitive.material);
      const skin = skinIndex !== undefined && isSkinned(primitive) ? this.skin(skinIndex) : undefined;
      const targets = !!weights && primitive.targets.length > 0;
      const form = this.extrasAt(capsuleFormOf, "meshes", mesh, "primitives", index);
      const name = loadMesh(mesh, index, { ...(imported?.needs ?? BARE_NEEDS), form, targets, joints: skin?.length });
      if (!name) return [];
      if (imported) this.materials[imported.name] = imported.material;
      return [
        {
          type: "mesh",
          file: name,
          ...(imported && { material: imported.name }),
          ...this.extrasAt(objectExtras, "meshes", mesh, "primitives", index),
          ...(skin && { skin }),
          ...(targets && { weights }),
        },
      ];
    });
    if (isRigid) this.rigidParts.set(mesh, parts);
    return parts;
  }

  /** Undefined if no target is ever used. */
  private weightsOf(node: number, mesh: number): Animated<number[]> | undefined {
    const { file, motion } = this.sources;
    const { primitives, weights: meshWeights } = file.json.meshes[mesh];
    const length = primitives.reduce((max, { targets }) => Math.max(max, targets.length), 0);
    if (length === 0) return undefined;
    const written = file.json.nodes[node].weights ?? meshWeights;
    const weights = motion.at(
      `/nodes/${node}/weights`,
      Array.from({ length }, (_, at) => written?.[at] ?? 0),
    );
    return isTrack(weights) || weights.some((weight) => weight !== 0) ? weights : undefined;
  }

  private readonly imported = memoized((index: number | undefined): ImportedMaterial & { name: string } => {
    const imported = importMaterial(index, this.sources);
    // Copies of a model share a material, unless it is animated, since each copy has its own timing.
    const owner = JSON.stringify(imported.material).includes('"keyframes"') ? this.placement.prefix : "";
    return { ...imported, name: `${owner}${this.placement.materialPrefix}${index ?? "default"}` };
  });

  private readonly skin = memoized((index: number): MeshInput["skin"] => {
    const { file, accessors } = this.sources;
    const { joints, inverseBindMatrices: matrices } = file.json.skins[index];
    const lost = joints.find((joint) => !this.shown.has(joint));
    if (lost !== undefined) throw file.error(["skins", index], `its joint, the node ${lost}, is not in the scene`);
    if (matrices !== undefined) {
      accessors.expect(matrices, "inverseBindMatrices", ["MAT4"], Math.max(joints.length, accessors.countOf(matrices)));
    }
    const binds = matrices === undefined ? undefined : accessors.finite(matrices);
    return joints.map((joint, at) => ({ id: idOf(joint, this.placement), bind: binds && matrixAt(binds, at * 16) }));
  });
}
