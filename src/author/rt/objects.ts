// What rays are cast at, and lit by.
import type { State } from "../animations/blending.ts";
import { atLeast, finite, kindOf, named, positive } from "../checks.ts";
import { placed } from "../geometry/geometry.ts";
import {
  column,
  compose,
  IDENTITY,
  inverse,
  rotation,
  rowsOf,
  scaling,
  translation,
  type Matrix,
} from "../geometry/matrix.ts";
import { pointOfPlace, type Place } from "../mobjects/placeable.ts";
import { YELLOW } from "../palette.ts";
import { Sphere } from "../solids/shapes.ts";
import { Solid, type SolidOptions } from "../solids/solid.ts";
import { distance, norm, normalize, ORIGIN, PI, plus, times, toVector, X_AXIS, Y_AXIS, Z_AXIS } from "../vectors.ts";
import type { Point, Vector } from "../vectors.ts";
import type { Ray3D } from "./ray.ts";

/** The unit form is scaled, then turned about X, Y and Z by radians, then moved. */
export interface RTObjectOptions extends SolidOptions {
  translation?: Point;
  xScale?: number;
  yScale?: number;
  zScale?: number;
  xRotation?: number;
  yRotation?: number;
  zRotation?: number;
  /** It bends rays of the diagram. The picture of the object itself is not bent. */
  refractiveIndex?: number;
}

/** For numbers that only diagrams read. They are traits so that they can be animated. */
const without = (trait: string, state: State): State => ({
  geometry: state.geometry,
  style: state.style,
  traits: { ...state.traits, [trait]: undefined },
});

export abstract class RTObject extends Solid {
  /** `toUnitForm` turns the scene document's shape into ManimRT's. */
  protected constructor(
    type: "sphere" | "square" | "plane",
    private readonly toUnitForm: Matrix,
    options: RTObjectOptions,
  ) {
    const { translation: center = ORIGIN, xScale = 1, yScale = 1, zScale = 1, ...more } = named(options);
    const { xRotation = 0, yRotation = 0, zRotation = 0, refractiveIndex = 1, ...look } = more;
    super({ type }, look);
    const steps = [
      scaling(finite(xScale, "xScale"), finite(yScale, "yScale"), finite(zScale, "zScale")),
      rotation(finite(xRotation, "xRotation"), X_AXIS),
      rotation(finite(yRotation, "yRotation"), Y_AXIS),
      rotation(finite(zRotation, "zRotation"), Z_AXIS),
      translation(toVector(center)),
    ];
    this.applyAffine(steps.reduce((inner, outer) => compose(outer, inner), toUnitForm));
    this.setRefractiveIndex(refractiveIndex);
  }

  /** A copy with no transform. */
  get unitForm(): this {
    const form = this.copyAlone().clearUpdaters();
    form.geometry = placed(this.geometry!.outline, this.toUnitForm);
    return form;
  }

  /** From its unit form to where it is now: four rows of four. */
  getTransform(): number[][] {
    return [...rowsOf(compose(this.matrix, inverse(this.toUnitForm))), [0, 0, 0, 1]];
  }

  getInverse(): number[][] {
    const undoing = inverse(compose(this.matrix, inverse(this.toUnitForm)));
    if (!undoing.every(Number.isFinite))
      throw new Error(`This ${kindOf(this)} has a scale of 0, so it has no inverse.`);
    return [...rowsOf(undoing), [0, 0, 0, 1]];
  }

  /** A copy of the ray that hits the unit form at the same t as the ray hits this. */
  getUnitRay(ray: Ray3D): Ray3D {
    return ray.copyAlone().clearUpdaters().applyAffine(this.getInverse().slice(0, 3).flat());
  }

  getIntersection(ray: Ray3D): Vector[] {
    if (!ray?.getIntersection) throw new Error(`The getIntersection of an ${kindOf(this)} takes a Ray3D.`);
    return ray.getIntersection(this);
  }

  getRefractiveIndex(): number {
    return this.traits!.refractiveIndex as number;
  }

  setRefractiveIndex(index: number): this {
    this.traits = { ...this.traits, refractiveIndex: positive(index, "refractiveIndex") };
    return this;
  }

  override shapesOf(state: State): State[] {
    return [without("refractiveIndex", state)];
  }
}

export class RTSphere extends RTObject {
  constructor(options: RTObjectOptions = {}) {
    super("sphere", IDENTITY, options);
  }
}

/** A square of side 1 in z = 0. Rays hit just what is drawn, so an `endless` one is also drawn without end. */
export class RTPlane extends RTObject {
  constructor(options: RTObjectOptions & { endless?: boolean } = {}) {
    const { endless, ...rest } = named(options);
    super(endless ? "plane" : "square", rotation(PI / 2, X_AXIS), rest);
  }
}

/** Centred on the ray, `distance` units from its start. */
export const generateSphere = (ray: Ray3D, distance = 1, options: RTObjectOptions = {}): RTSphere =>
  new RTSphere({
    ...named(options),
    translation: plus(ray.getStart(), times(normalize(ray.getDirection()), distance)),
  });

/** A ball that stands for a light in a diagram. It lights nothing in the picture. */
export class RTPointLightSource extends Sphere {
  constructor(options: SolidOptions & { center?: Point; radius?: number; intensity?: number } = {}) {
    const { intensity = 1, ...rest } = named(options);
    super({ color: YELLOW, ...rest });
    this.setIntensity(intensity);
  }

  getRadius(): number {
    return norm(column(this.matrix, 0));
  }

  getIntensity(): number {
    return this.traits!.intensity as number;
  }

  setIntensity(intensity: number): this {
    this.traits = { ...this.traits, intensity: atLeast(0, intensity, "intensity") };
    return this;
  }

  getIllumination(place: Place): number {
    return this.getIntensity() / distance(pointOfPlace(place), this.getCenter()) ** 2;
  }

  override shapesOf(state: State): State[] {
    return [without("intensity", state)];
  }
}
