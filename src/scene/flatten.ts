import { compose, IDENTITY, isSimilarity, rotation, scaling, type Affine } from "./affine.ts";
import type { Vector } from "./maths.ts";
import type { Pose, Posed } from "./pose.ts";
import type { Material } from "./schema/materials.ts";
import type { SceneObject, Shape } from "./schema/objects.ts";

/** A shape with all its groups applied. */
export interface PlacedShape {
  shape: Posed<Shape>;
  toWorld: Affine;
  /** Whether `toWorld` is the same in every direction. A single-number scale is, whatever its value. */
  keepsRound: boolean;
  material: Posed<Material> | undefined;
}

type Inherited = Omit<PlacedShape, "shape">;

function place(object: Posed<SceneObject>, parent: Inherited, pose: Pose): Inherited {
  const { matrix, scale, rotate, translate, material } = object;
  let local = IDENTITY;
  if (matrix) {
    const column = (index: number): Vector => [matrix[0][index], matrix[1][index], matrix[2][index]];
    local = { axes: [column(0), column(1), column(2)], origin: column(3) };
  }
  const even = scale === undefined || typeof scale === "number" || (scale[0] === scale[1] && scale[1] === scale[2]);
  const keepsRound = parent.keepsRound && even && (!matrix || isSimilarity(local));
  if (scale !== undefined) local = compose(scaling(typeof scale === "number" ? [scale, scale, scale] : scale), local);
  rotate?.forEach((degrees, axis) => {
    if (degrees !== 0) local = compose(rotation(axis, degrees), local);
  });
  if (translate) local = compose({ ...IDENTITY, origin: translate }, local);
  return {
    toWorld: parent.toWorld === IDENTITY ? local : compose(parent.toWorld, local),
    keepsRound,
    material: typeof material === "string" ? pose.materials[material] : (material ?? parent.material),
  };
}

/** The pose's shapes in document order, which also settles ties between equally distant hits. */
export function flatten(pose: Pose): PlacedShape[] {
  const placed: PlacedShape[] = [];
  function visit(objects: Posed<SceneObject>[], parent: Inherited): void {
    for (const object of objects) {
      const own = place(object, parent, pose);
      if (object.type === "group") visit(object.children, own);
      else placed.push({ shape: object, ...own });
    }
  }
  visit(pose.objects, { toWorld: IDENTITY, keepsRound: true, material: undefined });
  return placed;
}
