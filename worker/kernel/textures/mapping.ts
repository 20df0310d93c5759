import { add, mul, select, type Float } from "../../lanes/index.ts";
import type { Hit } from "../geometry.ts";
import type { Chart } from "../shapes/shape.ts";
import type { Fields } from "../table.ts";

export type MappingRow = Record<"scale" | "offset" | "backScale", [number, number]>;

export const mappingRow = ({ scale, offset, backScale }: MappingRow): MappingRow => ({ scale, offset, backScale });

export const scaleAt = (hit: Hit, mapping: Fields<MappingRow>, axis: 0 | 1): Float =>
  mul(mapping.scale[axis], select(hit.isFront, 1, mapping.backScale[axis]));

export const coordinatesAt = (hit: Hit, { u, v }: Chart, mapping: Fields<MappingRow>): [Float, Float] => [
  add(mul(u, scaleAt(hit, mapping, 0)), mapping.offset[0]),
  add(mul(v, scaleAt(hit, mapping, 1)), mapping.offset[1]),
];
