import {
  abs,
  across,
  add,
  cross,
  eq,
  gt,
  lengthSquared,
  mul,
  neg,
  select,
  sub,
  unit,
  type Vec3,
} from "../../lanes/index.ts";
import type { Geometry, Hit } from "../geometry.ts";
import { materialTable, type PosedMaterial } from "../materials/material.ts";
import type { SceneData } from "../scene-data.ts";
import { coordinatesAt, mappingRow, scaleAt, type MappingRow } from "./mapping.ts";
import type { ImageRow, Texels } from "./texels.ts";

type NormalMapRow = { frame: "none" | "uv" | "upright" } & Partial<MappingRow & ImageRow>;

const normalMapRow = ({ normalMap: map }: PosedMaterial, texels: Texels): NormalMapRow =>
  map ? { frame: map.frame, ...mappingRow(map), ...texels.row(map.file, map.filter, false) } : { frame: "none" };

function uprightAxes(normal: Vec3): [Vec3, Vec3] {
  const isLevel = eq(add(abs(normal[0]), abs(normal[2])), 0);
  const red = select(isLevel, [1, 0, 0], cross(normal, [0, 1, 0]));
  return [red, cross(red, normal)];
}

/** Makes the function that gives the normal to shade a hit with. */
export function makeShadingNormal(data: SceneData, geometry: Geometry, texels: Texels): (hit: Hit) => Vec3 {
  const maps = materialTable(data, (material) => normalMapRow(material, texels));
  return (hit) =>
    maps.branch(hit.entry, "frame", hit.normal, (frame, entry) => {
      if (frame === "none") return hit.normal;
      const map = maps.at(entry);
      const chart = geometry.chart({ ...hit, entry });
      const [red, green, blue] = sub(mul(texels.sample(map, ...coordinatesAt(hit, chart, map)), 2), 1);
      const tangent = (axis: Vec3, which: 0 | 1): Vec3 => unit(across(mul(axis, scaleAt(hit, map, which)), hit.normal));
      const [redAxis, greenAxis] =
        frame === "uv" ? [tangent(chart.uAxis, 0), neg(tangent(chart.vAxis, 1))] : uprightAxes(hit.normal);
      const mapped = add(mul(redAxis, red), mul(greenAxis, green), mul(hit.normal, blue));
      // At a pole there are no tangents.
      return select(gt(lengthSquared(mapped), 0), unit(mapped), hit.normal);
    });
}
