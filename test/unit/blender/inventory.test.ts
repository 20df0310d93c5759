// Every node, socket and property of three Blenders is carried, or is listed here. inventory.py makes the fixtures.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { Assets } from "../../../src/formats/assets.ts";
import { Extras } from "../../../src/formats/blender/extras.ts";
import { importGraph } from "../../../src/formats/blender/graph.ts";
import { GltfFile } from "../../../src/formats/gltf/file.ts";
import { Motion } from "../../../src/formats/gltf/motion.ts";
import { loadBuffers } from "../../../src/formats/gltf/resources.ts";
import { openScene } from "../../../src/formats/index.ts";
import { Report } from "../../../src/formats/report.ts";

/** By reason. A name stands for a node, and `*` for any node or any of its parts. */
const NOT_CARRIED = {
  "the add-on follows links through them, or starts from them": `
    NodeFrame NodeGroupInput NodeGroupOutput NodeReroute Group OutputAOV OutputLight OutputLineStyle OutputMaterial
    OutputWorld`,
  "Blender inlines them, as the structure sheet tests": `
    FunctionNodeInputMenu GeometryNodeMenuSwitch GeometryNodeRepeatInput GeometryNodeRepeatOutput NodeClosureInput
    NodeClosureOutput NodeCombineBundle NodeEvaluateClosure NodeImplicitConversion NodeJoinBundle NodeSeparateBundle`,
  "Cycles does not use them":
    "EeveeSpecular ShaderToRGB Squeeze UVAlongStroke *.Weight *.color_mapping MixRGB.use_alpha",
  "they are listed as losses": "BsdfRayPortal Raycast Script TexPointDensity",
  "a reader takes them": `
    *.texture_mapping *.image *.image_user *.mapping ValToRGB.color_ramp TexCoord.object TexIES.ies TexIES.filepath
    TexIES.mode TexSky.ground_albedo`,
  "Blender 4 drops them from an older file": "BsdfPrincipled.Sheen_Tint BsdfPrincipled.Transmission_Roughness",
  "Huang's model is listed as a loss": `
    BsdfHairPrincipled.model BsdfHairPrincipled.Aspect_Ratio BsdfHairPrincipled.R_lobe BsdfHairPrincipled.TT_lobe
    BsdfHairPrincipled.TRT_lobe`,
  "they are texts and not links, which the grids of test/unit/cycles read": `
    VolumePrincipled.Color_Attribute VolumePrincipled.Density_Attribute VolumePrincipled.Temperature_Attribute`,
  "it matters only with true displacement, where the manual lists it": "NormalMap.base",
  "the length of the vector says the same": "FunctionNodeInputVector.vector_dimensions",
};
const EXCUSED = new Set(Object.values(NOT_CARRIED).flatMap((names) => names.trim().split(/\s+/)));
const MARKER = { type: "ShaderNodeValue", name: "Marker", properties: {}, inputs: {} };

function readFixture(version) {
  const { nodes, glb } = JSON.parse(gunzipSync(readFileSync(new URL(`inventory-${version}.json.gz`, import.meta.url))));
  return { nodes, source: { name: "all.glb", bytes: Buffer.from(glb, "base64") } };
}

/** Returns the trees by material, and a function that gives what a tree imports as, or nothing if that warns. */
function importerOf(source) {
  const context = { file: source.name, companions: [], options: {}, report: new Report(), assets: new Assets("") };
  const file = new GltfFile(source, context);
  file.buffers = loadBuffers(file);
  const path = ["materials", 0, "extras", "tabfarm"];
  const extras = new Extras(file, new Motion(file, undefined, new Map(), {}), [...path, "graph"]);
  const trees = new Map(file.writtenAt(["materials"]).map(({ name, extras }) => [name, extras.tabfarm.graph]));
  function imported(graph) {
    let hasWarned = false;
    file.warn = () => (hasWarned = true);
    Object.assign(file.writtenAt(path), { graph });
    const text = JSON.stringify(importGraph(extras));
    return hasWarned ? undefined : text;
  }
  return { trees, imported };
}

/** The names of the node's parts, or of the node itself, that make no difference to the graph in any mode. */
function uncarried(type, { modes, otherValues, pointers }, { trees, imported }) {
  const parts = new Set([...Object.keys(otherValues), ...pointers]);
  const carried = new Set();
  const broken = new Set();
  for (const [material, outputs] of Object.entries(modes)) {
    const tree = trees.get(material);
    const [node] = tree.nodes;
    if (node?.type !== type || !imported(tree)) return [""];
    const seen = new Set();
    for (const output of outputs) {
      const changed = (keys) =>
        imported({ nodes: [{ ...node, ...keys }, MARKER], outputs: { Surface: { node: 0, output } } });
      const plain = changed({});
      if (!plain || seen.has(plain)) broken.add(`output:${output}`);
      seen.add(plain);
      const tryOut = (part, variations) => {
        parts.add(part);
        if (!carried.has(part) && variations.some((keys) => changed(keys) !== plain)) carried.add(part);
      };
      for (const input of Object.keys(node.inputs))
        tryOut(input, [{ inputs: { ...node.inputs, [input]: { node: 1, output: "Value" } } }]);
      for (const [name, values] of Object.entries(otherValues))
        tryOut(
          name,
          values.map((value) => ({ properties: { ...node.properties, [name]: value } })),
        );
    }
  }
  if (Object.keys(modes).length === 0) return [""];
  return [...broken, ...[...parts].filter((part) => !carried.has(part))].map((part) => `.${part.replaceAll(" ", "_")}`);
}

describe.each(["3.4", "4.3", "5.2"])("Blender %s", (version) => {
  let fixture;
  beforeAll(() => void (fixture = readFixture(version)));

  test("every mode of every node gives a valid graph", async () => {
    const { document } = (await openScene([fixture.source])).scene;
    expect(Object.keys(document.materials).length).toBeGreaterThan(300);
  });

  test("every node, socket and property is carried, or is known not to be", () => {
    const importer = importerOf(fixture.source);
    const lost = Object.entries(fixture.nodes).flatMap(([type, node]) => {
      const name = type.replace(/^ShaderNode/, "");
      const parts = EXCUSED.has(name) ? [] : uncarried(type, node, importer);
      const isExcused = (part) => [`*${part}`, name + part, part && `${name}.*`].some((each) => EXCUSED.has(each));
      return parts.filter((part) => !isExcused(part)).map((part) => name + part);
    });
    expect(lost).toEqual([]);
  });
});
