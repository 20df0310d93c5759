// Graphs hand their lobes to the BSDF code in slots, which are numbered within each type of lobe.
import { abs, add, div, gt, lt, max, mean, mul, neg, rebuild, select, termsOf, vec3 } from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import type { Closure } from "../base/bsdf.ts";
import type { ShadingPoint } from "../base/material.ts";
import { ALL_CAUSTICS } from "../base/shader.ts";
import type { Lobe, LobeParameters, LobePoint, LobeType, Shader } from "../base/shader.ts";
import { remapSample } from "../samplers/warps.ts";
import type { Results } from "./dispatch.ts";

/** Every slot adds code and time, so a graph's further lobes share the last one. */
const MAX_SLOTS = 3;

const scalarsOf = (parameters: LobeParameters, like = parameters): Float[] => termsOf(parameters, like) as Float[];

function areAlike(a: Lobe, b: Lobe): boolean {
  const others = a.type === b.type && scalarsOf(b.parameters, a.parameters);
  return others && scalarsOf(a.parameters).every((scalar, at) => scalar === others[at]);
}

/** Lobes that differ only in weight become one. */
export function lobesOf(shader: Shader): Lobe[] {
  const lobes: Lobe[] = [];
  for (const [lobesOfNode, share] of shader.lobes) {
    for (const lobe of share === 0 ? [] : lobesOfNode()) {
      const weight = max(0, mul(lobe.weight, share));
      const twin = lobes.find((other) => areAlike(other, lobe));
      if (twin) twin.weight = add(twin.weight, weight);
      else if (weight.some((part) => part !== 0)) lobes.push({ ...lobe, weight });
    }
  }
  return lobes;
}

/** Picks one lobe in proportion to its weight, by reservoir sampling, and divides its weight by that probability. */
function oneOf(lobes: Lobe[], u: Float): Lobe {
  const [{ type, parameters: like }] = lobes;
  let total: Float = 0;
  let chosen: Float[] = [];
  for (const { weight, parameters } of lobes) {
    total = add(total, mean(abs(weight)));
    const probability = div(mean(abs(weight)), max(1e-20, total));
    const isTaken = chosen.length === 0 || lt(u, probability);
    chosen = [...weight, ...scalarsOf(parameters, like)].map((scalar, at) =>
      select(isTaken, scalar, chosen[at] ?? scalar),
    );
    if (isTaken !== true) u = remapSample(u, probability);
  }
  const weight = vec3((channel) => chosen[channel]);
  const scale = select(gt(mean(weight), 0), div(total, mean(weight)), 0);
  return { type, weight: mul(weight, scale), parameters: rebuild(like, chosen.slice(3)) };
}

export const lobePointOf = ({ hit, direction, normal, minAlpha, constants }: ShadingPoint): LobePoint => ({
  wo: neg(direction),
  smoothNormal: normal,
  trueNormal: hit.normal,
  isFront: hit.isFront,
  epsilon: hit.epsilon,
  caustics: hit.path?.caustics ?? ALL_CAUSTICS,
  minAlpha,
  constants,
});

/** Turns lobes into a procedure's results, and back. */
export class LobeSlots {
  private readonly slots = new Map<string, Omit<Lobe, "weight">>();

  static isWeight(this: void, name: string): boolean {
    return name.includes(" weight ");
  }

  /** `u` gives a uniform number, if one is needed. */
  pack(shader: Shader, u: () => Float): Results {
    const lobes = lobesOf(shader);
    const results: Results = {};
    for (const type of new Set<LobeType>(lobes.map((lobe) => lobe.type))) {
      const own = lobes.filter((lobe) => lobe.type === type);
      if (own.length > MAX_SLOTS) own.push(oneOf(own.splice(MAX_SLOTS - 1), u()));
      own.forEach(({ weight, parameters }, number) => {
        const slot = `${type.name} ${number}`;
        if (!this.slots.has(slot)) this.slots.set(slot, { type, parameters });
        weight.forEach((part, at) => (results[`${slot} weight ${at}`] = part));
        scalarsOf(parameters, this.slots.get(slot)!.parameters).forEach(
          (part, at) => (results[`${slot} ${at}`] = part),
        );
      });
    }
    return results;
  }

  closures(results: Results, point: ShadingPoint): Closure[] {
    return this.unpack(results).flatMap(({ type, weight, parameters }) =>
      type.bxdfs(mul(weight, point.color), parameters, lobePointOf(point)),
    );
  }

  /** Where a ray's graph does not fill a slot, its weight is 0 and its parameters mean nothing. */
  private unpack(results: Results): Lobe[] {
    return [...this.slots]
      .filter(([slot]) => `${slot} weight 0` in results)
      .map(([slot, { type, parameters }]) => {
        const weight: Vec3 = vec3((at) => results[`${slot} weight ${at}`]);
        const scalars = scalarsOf(parameters).map((_, at) => results[`${slot} ${at}`]);
        return { type, weight, parameters: rebuild(parameters, scalars) };
      });
  }
}
