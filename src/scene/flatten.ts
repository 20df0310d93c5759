import { compose, fromRows, IDENTITY, isSimilarity, orientation, rotation, scaling, type Affine } from "./affine.ts";
import { plus } from "./maths.ts";
import type { Pose } from "./pose.ts";
import { materialOfType, type Material } from "./schema/materials.ts";
import type { DrawingObject, MeshObject, SceneObject, Shape } from "./schema/objects.ts";
import type { Posed } from "./schema/values.ts";
import { withVisibility, type Visibility } from "./schema/visibility.ts";

/** An object's world transform and material, after all its groups are applied. */
interface Placed {
  /** An object with no transform of its own has the same object here as its group. */
  toWorld: Affine;
  /** Whether `toWorld` is a similarity. A single-number scale always is, even when it is animated. */
  hasUniformScale: boolean;
  material: Posed<Material> | undefined;
  /** Its own, and never a group's. */
  name?: string;
  attributes?: Posed<SceneObject>["attributes"];
  grids?: Posed<SceneObject>["grids"];
}

/** What a group hands down to its children. */
type Inherited = Placed & { visibility?: Visibility };

export interface PlacedShape extends Placed {
  shape: Posed<Shape>;
}

export interface PlacedMesh extends Placed {
  mesh: Posed<MeshObject>;
  /** For a skinned mesh, the mesh-to-world transform of each joint. */
  joints?: Affine[];
}

export interface PlacedDrawing extends Placed {
  drawing: Posed<DrawingObject>;
}

/** The lists are in document order, which also settles ties between equally distant hits. */
export interface Flattened {
  pose: Pose;
  shapes: PlacedShape[];
  meshes: PlacedMesh[];
  drawings: PlacedDrawing[];
  /** The world transform of the object with this id, or the identity for no id. */
  toWorldOf: (id: string | undefined) => Affine;
  /** The number of leaves under each group. */
  sizes: ReadonlyMap<object, Counts>;
}

type Counts = Record<"shapes" | "meshes" | "drawings", number>;

const DEFAULT_MATERIAL = materialOfType("diffuse") as Posed<Material>;

function place(object: Posed<SceneObject>, parent: Inherited, pose: Pose): Inherited {
  const { matrix, scale, rotate, translate, material, attributes } = object;
  let local = matrix ? fromRows(matrix) : IDENTITY;
  const apply = (step: Affine): Affine => (local = local === IDENTITY ? step : compose(step, local));
  const even = scale === undefined || typeof scale === "number" || (scale[0] === scale[1] && scale[1] === scale[2]);
  const hasUniformScale = parent.hasUniformScale && even && (!matrix || isSimilarity(local));
  if (scale !== undefined) apply(scaling(typeof scale === "number" ? [scale, scale, scale] : scale));
  rotate?.forEach((degrees, axis) => degrees !== 0 && apply(rotation(axis, degrees)));
  if (object.orientation) apply(orientation(object.orientation));
  if (translate) local = { axes: local.axes, origin: matrix ? plus(local.origin, translate) : translate };
  return {
    toWorld: local === IDENTITY ? parent.toWorld : parent.toWorld === IDENTITY ? local : compose(parent.toWorld, local),
    hasUniformScale,
    material: typeof material === "string" ? pose.materials[material] : (material ?? parent.material),
    visibility: object.visibility ?? parent.visibility,
    grids: object.grids ?? parent.grids,
    attributes:
      attributes && parent.attributes ? { ...parent.attributes, ...attributes } : (attributes ?? parent.attributes),
  };
}

const PLACEMENT_KEYS = [
  "matrix",
  "scale",
  "rotate",
  "orientation",
  "translate",
  "material",
  "attributes",
  "grids",
] as const;

/** Applies the groups' transforms and materials. Given the flattened static pose, it reuses all that does not move. */
export function flatten(pose: Pose, staticScene?: Flattened): Flattened {
  const known = pose.materials === staticScene?.pose.materials ? staticScene : undefined;
  const shapes = known?.shapes.slice() ?? [];
  const meshes = known?.meshes.slice() ?? [];
  const drawings = known?.drawings.slice() ?? [];
  const transforms = new Map<string | undefined, Affine>();
  const sizes = new Map<object, Counts>();
  const at: Counts = { shapes: 0, meshes: 0, drawings: 0 };

  function skip(object: Posed<SceneObject>): void {
    if (object.type === "mesh") at.meshes++;
    else if (object.type === "drawing") at.drawings++;
    else if (object.type !== "group") at.shapes++;
    else {
      const size = known!.sizes.get(object)!;
      at.shapes += size.shapes;
      at.meshes += size.meshes;
      at.drawings += size.drawings;
    }
  }

  /** `staticObjects` is the same list in the static pose, unless the parent moves. */
  function visit(objects: Posed<SceneObject>[], parent: Inherited, staticObjects?: Posed<SceneObject>[]): void {
    objects.forEach((object, index) => {
      const still = staticObjects?.[index];
      if (object === still) return skip(object);
      const stays = !!still && PLACEMENT_KEYS.every((key) => object[key] === still[key]);
      if (stays && object.type === "mesh") {
        meshes[at.meshes] = { ...meshes[at.meshes], mesh: object };
        return skip(object);
      }
      const own = place(object, parent, pose);
      const { toWorld, hasUniformScale, visibility, attributes, grids } = own;
      const material = visibility ? withVisibility(own.material ?? DEFAULT_MATERIAL, visibility) : own.material;
      const { name } = object;
      if (object.id !== undefined) transforms.set(object.id, toWorld);
      if (object.type === "model") throw new Error(`The model ${JSON.stringify(object.file)} was never opened`);
      if (object.type === "mesh")
        meshes[at.meshes++] = { mesh: object, toWorld, hasUniformScale, material, name, attributes, grids };
      else if (object.type === "drawing")
        drawings[at.drawings++] = {
          drawing: object,
          toWorld,
          hasUniformScale,
          material: own.material,
          name,
          attributes,
        };
      else if (object.type !== "group")
        shapes[at.shapes++] = { shape: object, toWorld, hasUniformScale, material, name, attributes, grids };
      else {
        const before = { ...at };
        visit(object.children, own, stays && still.type === "group" ? still.children : undefined);
        sizes.set(object, {
          shapes: at.shapes - before.shapes,
          meshes: at.meshes - before.meshes,
          drawings: at.drawings - before.drawings,
        });
      }
    });
  }

  visit(pose.objects, { toWorld: IDENTITY, hasUniformScale: true, material: undefined }, known?.pose.objects);
  const toWorldOf: Flattened["toWorldOf"] = (id) => transforms.get(id) ?? known?.toWorldOf(id) ?? IDENTITY;
  meshes.forEach((placed, index) => {
    const joints = placed.mesh.skin?.map(({ id, bind }) =>
      bind ? compose(toWorldOf(id), fromRows(bind)) : toWorldOf(id),
    );
    if (joints) meshes[index] = { ...placed, joints };
  });
  return { pose, shapes, meshes, drawings, toWorldOf, sizes };
}
