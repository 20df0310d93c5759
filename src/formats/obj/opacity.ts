// Programs disagree on which way `d` and `Tr` run, so a library's materials are judged together.
import type { Report } from "../report.ts";
import type { MtlMaterial } from "./mtl.ts";

export type MaterialWithOpacity = MtlMaterial & { opacity: number };

export function withOpacities(library: MtlMaterial[], file: string, report: Report): MaterialWithOpacity[] {
  const transparencies = library.filter(({ numbers }) => !numbers.has("d")).map(({ numbers }) => numbers.get("tr"));
  // MeshLab, OpenMVS and mvs-texturing wrote opacity under this key.
  const isTrOpacity = transparencies.includes(1) && !transparencies.includes(0);
  const materials = library.map((material) => {
    const { numbers, maps } = material;
    const tr = numbers.get("tr");
    const opacity = numbers.get("d") ?? (tr === undefined ? 1 : isTrOpacity ? tr : 1 - tr);
    // Exporters leave zero beside a map that takes its place.
    return { ...material, opacity: opacity <= 0 && maps.has("map_d") ? 1 : opacity };
  });
  const isGlass = ({ numbers }: MtlMaterial): boolean => [4, 6, 7, 9].includes(numbers.get("illum") ?? 2);
  if (materials.length === 0 || materials.some((material) => material.opacity > 0 || isGlass(material)))
    return materials;
  report.warn({ file }, "all of its materials are wholly clear, so they are drawn opaque");
  return materials.map((material) => ({ ...material, opacity: 1 }));
}
