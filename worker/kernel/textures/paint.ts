import type { Vector } from "../../../src/scene/maths.ts";
import { add, floor, fract, gt, mul, select, ZERO, type Float, type Vec3 } from "../../lanes/index.ts";
import { justBelow, type Geometry, type Hit } from "../geometry.ts";
import { materialTable, type PosedMaterial } from "../materials/material.ts";
import type { SceneData } from "../scene-data.ts";
import type { Fields } from "../table.ts";
import { coordinatesAt, mappingRow, type MappingRow } from "./mapping.ts";
import type { ImageRow, Texels } from "./texels.ts";

type PaintRow = {
  color?: Vector;
  type: "plain" | "checker" | "solid-checker" | "image";
  oddColor?: Vector;
  cellsPerUnit?: number;
} & Partial<MappingRow & ImageRow>;

function paintRow({ color: paint }: PosedMaterial, texels: Texels): PaintRow {
  if (!("type" in paint)) return { color: paint, type: "plain" };
  const { type } = paint;
  if (type === "image") {
    return { type, ...mappingRow(paint), ...texels.row(paint.file, paint.filter, paint.encoding === "srgb") };
  }
  const [color, oddColor] = paint.colors;
  return { color, type, oddColor, ...(type === "checker" ? mappingRow(paint) : { cellsPerUnit: 1 / paint.size }) };
}

const checker = (paint: Fields<PaintRow>, cellSum: Float): Vec3 =>
  select(gt(fract(mul(cellSum, 0.5)), 0.25), paint.oddColor, paint.color);

/** Makes the function that gives the colour of a surface at a hit. */
export function makePaint(data: SceneData, geometry: Geometry, texels: Texels): (hit: Hit) => Vec3 {
  const paints = materialTable(data, (material) => paintRow(material, texels));
  return (hit) =>
    paints.branch(hit.entry, "type", ZERO, (type, entry) => {
      const paint = paints.at(entry);
      if (type === "plain") return paint.color;
      if (type === "solid-checker") {
        // Looking just under the surface keeps a floor that lies between two layers of cells from flickering.
        return checker(paint, add(...floor(mul(justBelow(hit), paint.cellsPerUnit))));
      }
      const [u, v] = coordinatesAt(hit, geometry.chart({ ...hit, entry }), paint);
      return type === "checker" ? checker(paint, add(floor(u), floor(v))) : texels.sample(paint, u, v);
    });
}
