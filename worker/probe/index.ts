// Casts single rays at a document's objects for diagrams, with the same code that renders them.
import type { Affine } from "../../src/scene/affine.ts";
import type { PlacedShape } from "../../src/scene/flatten.ts";
import type { Scene, SceneDocument, ShapeInput } from "../../src/scene/index.ts";
import { dot, length, plus, times, unit, type Vector } from "../../src/scene/maths.ts";
import { poseAt, staticPose } from "../../src/scene/pose.ts";
import { SahSplitter } from "../accel/sah.ts";
import { openGeometry } from "../kernel/data/assets.ts";
import { SceneData } from "../kernel/data/scene-data.ts";
import { Drawings } from "../kernel/drawings/index.ts";
import { SHAPES } from "../kernel/shapes/index.ts";
import { frameOf } from "../kernel/shapes/rows.ts";
import { makeWorld } from "../kernel/world.ts";
import { floatsIn, loadFloat, record, select, storeFloat, uint, vec3, when, type Buffer } from "../lanes/index.ts";
import { compileToWasm, type WasmKernel } from "../lanes/wasm/index.ts";

export interface Crossing {
  distance: number;
  /** Outward, but toward the ray on a flat shape. A mesh's is the smooth one that shades it. */
  normal: Vector;
  isLeaving: boolean;
}

/** A ray, then its result: the distance (0 for a miss), the ray epsilon, the side, the surface and the normal. */
const BUFFER: Buffer = { space: "write", name: "probe", words: 13 };
const ANSWER_AT = 6;
const MAX_CROSSINGS = 64;
/** At a grazing angle, a ray needs many epsilons to get clear of a surface. It is given at most this many. */
const MAX_EPSILONS = 100;
/** The kernel misses what a ray is only tangent to, so a second try enlarges the scene by this much. */
const ENLARGEMENT = 1 + 1e-6;
/** A ray counts as tangent if its cosine to the normal is less than this. */
const MAX_TANGENT_COS = 4e-3;

export class Probe {
  private readonly data: SceneData;
  private readonly wasm: WasmKernel;
  private posedAt?: number;
  private readonly document: SceneDocument;

  /** The scene must name no image. */
  constructor(scene: Scene) {
    const { document } = scene;
    this.document = document;
    const data = new SceneData(staticPose(document));
    this.data = data;
    const { geometry } = makeWorld(data, openGeometry(scene), { Drawings });
    const program = record((invocation) =>
      when(uint.eq(invocation, 0), () => {
        const [origin, direction] = [0, 3].map((start) => vec3((axis) => loadFloat(BUFFER, start + axis)));
        const found = geometry.intersect({ origin, direction });
        when(geometry.isHit(found), () => {
          const { epsilon, isFront, entry, interpolatedNormal } = geometry.hit({ origin, direction }, found);
          const side = select(isFront, 1, 0);
          const answer = [found.distance, epsilon, side, uint.toFloat(entry.index), ...interpolatedNormal];
          answer.forEach((part, word) => storeFloat(BUFFER, invocation, part, ANSWER_AT + word));
        });
      }),
    );
    this.wasm = compileToWasm(program, [BUFFER, ...data.buffers], 1, SahSplitter.releaseMemory());
  }

  /** Nearest first. `direction` has length 1. The surface that the ray starts on does not count. */
  crossings(origin: Vector, direction: Vector, seconds: number): Crossing[] {
    if (seconds !== this.posedAt) {
      this.data.write(poseAt(this.document, seconds * this.document.settings.fps), this.wasm.words);
      this.posedAt = seconds;
    }
    const found = this.walk(origin, direction);
    return found.length > 0 ? found : this.tangentCrossings(times(origin, 1 / ENLARGEMENT), direction);
  }

  /** A tangent point is halfway between the entries of this ray and of one that comes the other way. */
  private tangentCrossings(origin: Vector, direction: Vector): Crossing[] {
    const [near] = this.walk(origin, direction);
    if (!near || Math.abs(dot(near.normal, direction)) > MAX_TANGENT_COS) return [];
    const [far] = this.walk(plus(origin, times(direction, 2 * near.distance)), times(direction, -1));
    if (!far) return [];
    const distance = (ENLARGEMENT * (3 * near.distance - far.distance)) / 2;
    return [{ distance, normal: unit(plus(near.normal, far.normal)), isLeaving: false }];
  }

  private walk(origin: Vector, direction: Vector): Crossing[] {
    const floats = floatsIn(this.wasm.words(BUFFER));
    const found: Crossing[] = [];
    for (let turn = 0, passed = 0; turn < MAX_CROSSINGS; turn++) {
      floats.set([...plus(origin, times(direction, passed)), ...direction, 0]);
      this.wasm.run();
      const [further, epsilon, isFront, surface, ...rest] = floats.subarray(ANSWER_AT);
      if (!(further > 0 && length(rest as Vector) > 0)) break;
      const distance = passed + further;
      const facing = unit(rest as Vector);
      const margin = Math.min(MAX_EPSILONS, 1 / Math.abs(dot(facing, direction))) * Math.max(epsilon, 1e-6);
      const isLeaving = !isFront && !this.isFlat(surface);
      if (distance > margin) found.push({ distance, normal: times(facing, isLeaving ? -1 : 1), isLeaving });
      passed = distance + margin;
    }
    return found;
  }

  private isFlat(surface: number): boolean {
    const { rows, surfaces, drawings } = this.data.staticScene;
    return surface < rows.length ? !!SHAPES[rows[surface].shape].isFlat : surface >= surfaces.length - drawings.length;
  }
}

/** The plainest shape that draws the same under another transform, so that one probe can serve for many. */
export function asUnitShape(shape: PlacedShape["shape"], toWorld: Affine): { shape: ShapeInput; toWorld: Affine } {
  const plain = { type: shape.type, ...("capped" in shape && { capped: shape.capped }) };
  return { shape: plain, toWorld: frameOf({ shape, toWorld, hasUniformScale: false, material: undefined }) };
}
