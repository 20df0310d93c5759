import { finite, kindOf, named, refuseOptions } from "../checks.ts";
import { colorGradient, type Color, type Rgb } from "../colors.ts";
import { placed, type Geometry } from "../geometry/geometry.ts";
import { scaling } from "../geometry/matrix.ts";
import { morph, type Morph, type Route } from "../geometry/morph.ts";
import { UNIT_SQUARE } from "../geometry/outline.ts";
import { BLACK } from "../palette.ts";
import { noting, type Animate } from "./animate.ts";
import { checkMobject } from "./member.ts";
import { applyOptions } from "./options.ts";
import { Placeable } from "./placeable.ts";
import { dimmed, restyled, sharing, type Style, type StyleOptions } from "./style.ts";
import { blended, type Traits } from "./traits.ts";

export interface MobjectOptions extends StyleOptions {
  zIndex?: number;
}

interface PaintOptions {
  color?: Color;
  opacity?: number;
}

interface StrokeOptions extends PaintOptions {
  width?: number;
}

const isColor = (value: unknown): value is Color => typeof value === "string" || Array.isArray(value);

/** Takes `(BLUE, 0.5)`, `(BLUE, { opacity: 0.5 })` and `({ color: BLUE, opacity: 0.5 })` alike. */
function paintOptions(
  first: Color | StrokeOptions | undefined,
  second: number | StrokeOptions,
  bare: string,
): StrokeOptions {
  const rest = typeof second === "number" ? { [bare]: second } : named(second);
  return first === undefined || isColor(first) ? { color: first, ...rest } : { ...named(first), ...rest };
}

/** Anything in a scene. Methods that change it act on all its descendants too, and return it. */
export class Mobject extends Placeable {
  declare savedState?: Mobject;
  /** What `MoveToTarget` heads for. */
  declare target?: this;

  constructor(options?: MobjectOptions) {
    super();
    if (options !== undefined) applyOptions(this, options);
  }

  /** `scene.play(square.animate.shift(UP).setColor(RED))`, or with options: `square.animate({ runTime: 2 }).scale(2)`. */
  get animate(): Animate<this> {
    return noting({ mobject: this, calls: [], options: {} }) as Animate<this>;
  }

  /** Whether it is a solid, a light or a camera, as opposed to a path. */
  get isProp(): boolean {
    return false;
  }

  /** Whether it can be drawn from its start to its end. */
  get hasPath(): boolean {
    return !this.isProp && !this.style.image;
  }

  /** Some of the children, as a group. */
  slice(start?: number, end?: number): Group {
    return new Group(this.submobjects.slice(start, end));
  }

  setStyle(changes: StyleOptions): this {
    const { color, fillColor, fillOpacity, strokeColor, strokeOpacity, strokeWidth, shadeIn3d, ...unknown } =
      named(changes);
    refuseOptions(unknown, this);
    const known = { color, fillColor, fillOpacity, strokeColor, strokeOpacity, strokeWidth, shadeIn3d };
    return this.restyle((style) => restyled(style, known));
  }

  setColor(color: Color): this {
    return this.setStyle({ color: color ?? "undefined" });
  }

  setFill(paint?: Color | PaintOptions, opacityOrOptions: number | PaintOptions = {}): this {
    const { color, opacity, ...unknown } = paintOptions(paint, opacityOrOptions, "opacity");
    refuseOptions(unknown, "setFill");
    return this.setStyle({ fillColor: color, fillOpacity: opacity });
  }

  setStroke(paint?: Color | StrokeOptions, widthOrOptions: number | StrokeOptions = {}, bareOpacity?: number): this {
    const { color, width, opacity = bareOpacity, ...unknown } = paintOptions(paint, widthOrOptions, "width");
    refuseOptions(unknown, "setStroke");
    return this.setStyle({ strokeColor: color, strokeWidth: width, strokeOpacity: opacity });
  }

  /** Of both fill and stroke. */
  setOpacity(opacity: number): this {
    return this.setStyle({ fillOpacity: opacity, strokeOpacity: opacity });
  }

  /** Takes away that share of its opacity. */
  fade(darkness = 0.5): this {
    return this.restyle((style) => dimmed(style, 1 - darkness));
  }

  /** Runs through the colours from its first shape to its last. */
  setColorByGradient(...colors: Color[]): this {
    const members = this.familyMembersWithPoints();
    colorGradient(colors, members.length).forEach((color, index) => {
      members[index].style = restyled(members[index].style, { color });
    });
    return this;
  }

  /** Puts a dark panel behind it, as its first child, so that it can be read over a grid. */
  addBackgroundRectangle(options: PaintOptions & { buff?: number } = {}): this {
    const { color = BLACK, opacity = 0.75, buff = 0, ...unknown } = named(options);
    refuseOptions(unknown, "addBackgroundRectangle");
    const panel = new Mobject({ color, fillOpacity: opacity, strokeWidth: 0, zIndex: this.zIndex });
    panel.geometry = placed(UNIT_SQUARE, scaling(this.width + 2 * finite(buff, "buff"), this.height + 2 * buff, 1));
    return this.addToBack(panel.moveTo(this));
  }

  matchStyle(other: Mobject): this {
    return this.restyle(() => other.shownStyle());
  }

  matchColor(other: Mobject): this {
    return this.setColor(other.getColor());
  }

  get color(): Color {
    return this.getColor();
  }
  set color(color: Color) {
    this.setColor(color);
  }

  /** The fill's if it has one, or else the stroke's. */
  getColor(): Rgb {
    return this.getFillOpacity() > 0 ? this.getFillColor() : this.getStrokeColor();
  }
  getFillColor(): Rgb {
    return this.shownStyle().fill.slice(0, 3) as Rgb;
  }
  getStrokeColor(): Rgb {
    return this.shownStyle().stroke.slice(0, 3) as Rgb;
  }
  getFillOpacity(): number {
    return this.shownStyle().fill[3];
  }
  getStrokeOpacity(): number {
    return this.shownStyle().stroke[3];
  }
  getStrokeWidth(): number {
    return this.shownStyle().strokeWidth;
  }

  /** Takes on the whole look of `other`, and stays the same object. */
  become(other: Mobject): this {
    const { geometry, style, traits, submobjects } = checkMobject(other, "become");
    this.geometry = geometry;
    this.style = style;
    this.traits = traits;
    const own = this.submobjects;
    if (own.length + submobjects.length === 0) return this;
    const children = submobjects.map((child, index) =>
      own[index]?.constructor === child.constructor ? own[index].become(child) : child.copy(),
    );
    const isSame = children.length === own.length && children.every((child, index) => child === own[index]);
    if (!isSame) this.submobjects = children;
    return this;
  }

  saveState(): this {
    this.savedState = undefined;
    this.savedState = this.copy();
    return this;
  }

  restore(): this {
    if (!this.savedState) throw new Error(`This ${kindOf(this)} has nothing to restore. Call saveState() first.`);
    return this.become(this.savedState);
  }

  generateTarget(): this {
    this.target = undefined;
    return (this.target = this.copy());
  }

  /** How its own points go from one state to another. */
  morph(from: Geometry, to: Geometry, route?: Route): Morph {
    return morph(from, to, route);
  }

  blendTraits(from: Traits, to: Traits): (share: number) => Traits {
    return (share) => blended(from, to, share);
  }

  restyle(change: (style: Style) => Style): this {
    const shared = sharing(change);
    for (const member of this.getFamily()) member.style = shared(member.style);
    return this;
  }

  /** A group looks like its first shape. */
  private shownStyle(): Style {
    return (this.geometry ? this : (this.familyMembersWithPoints()[0] ?? this)).style;
  }
}

/** Children and nothing else. It takes them one by one or in lists. */
export class Group<Child extends Mobject = Mobject> extends Mobject {
  /** Children of one kind keep their type. */
  constructor(...children: (Child | readonly Child[])[]);
  constructor(...children: (Mobject | readonly Mobject[])[]);
  constructor(...children: (Mobject | readonly Mobject[])[]) {
    super();
    if (children.length > 0) this.submobjects = this.adoptable(children.flat());
  }

  override at(index: number): Child {
    return super.at(index) as Child;
  }

  override [Symbol.iterator](): Iterator<Child> {
    return super[Symbol.iterator]() as Iterator<Child>;
  }

  map<Result>(change: (child: Child, index: number) => Result): Result[] {
    return (this.submobjects as Child[]).map(change);
  }
}

export class VGroup<Child extends Mobject = Mobject> extends Group<Child> {}
