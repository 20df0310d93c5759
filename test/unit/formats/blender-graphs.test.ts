// The importer's side of the add-on's node trees, on files that are written by hand.
import { expect, test } from "vitest";
import { LIMITS, poseAt } from "../../../src/scene/index.ts";
import { glbOf, meshesAt, near } from "../../support/models.ts";
import { documentOf, errorsOf, openGlb } from "./support.ts";

const GRAPH = "/materials/0/extras/tabfarm/graph";
const SETTINGS = { width: 30, height: 20, fps: 1 };

const node = (type, inputs = {}, properties = {}) => ({ type: `ShaderNode${type}`, name: type, properties, inputs });
const link = (number, output = "Value") => ({ node: number, output });
const float = (value) => ({ value, type: "VALUE" });
const rgba = (...parts) => ({ value: [...parts, 1], type: "RGBA" });
const tree = (nodes, outputs = { Surface: link(0) }) => ({ name: "Paint", nodes, outputs });

const exportOf =
  (graph, { tracks = [], nodes = [{ mesh: 0 }], blender = [5, 2, 0] } = {}) =>
  ({ triangle, clip }) => ({
    nodes,
    meshes: [triangle(graph && { material: 0 })],
    materials: [{ extras: { tabfarm: { graph } } }],
    animations: [clip("Scene", ...tracks.map(([path, values]) => [GRAPH + path, "pointer", [0, 1], values]))],
    extras: { tabfarm: { version: 2, blender, settings: SETTINGS, frames: 2, world: {}, lost: [] } },
  });

async function materialOf(graph, options) {
  const { scene, warnings } = await openGlb(exportOf(graph, options));
  const at = (frame) => Object.values(poseAt(scene.document, frame).materials)[0];
  return { at, nodesAt: (frame) => Object.values(at(frame).nodes), warnings };
}

const chain = (length) =>
  Array.from({ length }, (_, at) => node("Math", at + 1 < length ? { Value: link(at + 1) } : {}));

test.each([
  [tree([node("Math", { Value: link(0) })]), ': "Paint" has a cycle through the node "Math"'],
  [tree(chain(LIMITS.graphDepth + 1)), ': "Paint" has a chain of more than 256 nodes'],
  [tree([node("Math", { Value: link(7) })]), ".nodes[0].inputs.Value.node: must be below 1, the number of nodes"],
  [tree([node("Math", { Value: float("x") })]), ".nodes[0].inputs.Value.value: expected number"],
  [
    tree([node("Emission")], { Surface: link(0), Volume: link(3) }),
    ".outputs.Volume.node: must be below 1, the number of nodes",
  ],
])("a broken tree is refused by name: %#", async (graph, error) => {
  const errors = await errorsOf({ "m.glb": glbOf(exportOf(graph)) });
  expect(errors).toEqual([expect.stringContaining(`m.glb: $.materials[0].extras.tabfarm.graph${error}`)]);
});

test("an unknown node, mode or output is left out with a warning", async () => {
  const inputs = { Value: link(1), Value_001: link(2, "Tomorrow") };
  const graph = tree([node("Math", inputs, { operation: "NEWEST" }), node("Future"), node("SeparateXYZ")]);
  expect((await materialOf(graph)).warnings).toEqual([
    'm.glb: Paint: in the node "Math", its operation cannot be "NEWEST", and has its default',
    'm.glb: Paint: the node "Future" is left out',
    'm.glb: Paint: in the node "SeparateXYZ", the output "Tomorrow" is left out',
  ]);
});

test("a setting that is out of range, or that moves, is held with a warning", async () => {
  const magic = (depth) => tree([node("TexMagic", {}, { turbulence_depth: depth })], { Surface: link(0, "Color") });
  const deep = await materialOf(magic(99));
  expect(deep.warnings).toEqual([expect.stringContaining("its turbulence depth of 99 became 10")]);
  expect(deep.nodesAt(0)).toMatchObject([{ turbulenceDepth: 10 }]);
  const moving = await materialOf(magic(2), { tracks: [["/nodes/0/properties/turbulence_depth", [2, 5]]] });
  expect(moving.warnings).toEqual([expect.stringContaining("the animation of its turbulence depth is left out")]);
});

test("a moving colour on a number's input moves by its luminance, and may be negative", async () => {
  const graph = tree([node("Emission", { Color: rgba(-1, 0, 0), Strength: rgba(0, 0, 0) })]);
  const tracks = [["/nodes/0/inputs/Strength/value", [rgba(0, 0, 0).value, rgba(0, 1, 0).value]]];
  const { nodesAt } = await materialOf(graph, { tracks });
  expect(nodesAt(1)).toEqual([{ type: "emission", color: [-1, 0, 0], strength: near(0.7152) }]);
});

test("a volume is carried with its surface, or without one", async () => {
  const volume = node("VolumeAbsorption", { Color: link(2, "Color"), Density: float(4) });
  const nodes = [node("BsdfGlass"), volume, node("RGB", { Color: rgba(1, 0.5, 0) })];
  const { at } = await materialOf(tree(nodes, { Surface: link(0), Volume: link(1) }));
  expect(at(0).nodes[at(0).volume.split(".")[0]]).toMatchObject({ type: "volume-absorption", density: 4 });
  expect(at(0).surface).toBeDefined();
  expect((await materialOf(tree(nodes, { Volume: link(1) }))).at(0)).not.toHaveProperty("surface");
  expect((await materialOf(tree([], {}))).nodesAt(0)).toEqual([]);
});

test.each([
  [3, "diffuse"],
  [4, "diffuse"],
  [5, "principled"],
])("a mesh with no material has Blender %i's default", async (major, type) => {
  expect((await materialOf(undefined, { blender: [major, 0, 0] })).nodesAt(0)).toMatchObject([{ type }]);
});

test("a scene with graphs stays where it is, however far from the origin", async () => {
  const nodes = [{ mesh: 0, translation: [5000, 0, 0] }];
  const { scene } = await openGlb(exportOf(tree([node("BsdfDiffuse")]), { nodes }));
  expect(meshesAt(scene)[0].points[0]).toEqual([5000, 0, 0]);
});

test("in a scene document, a model's tint and opacity reach its graphs", async () => {
  const objects = [{ type: "model", file: "m.glb", tint: [1, 0.5, 0], opacity: 0.25 }];
  const written = { version: 1, settings: { integrator: "path" }, camera: { position: [0, 0, 5] }, objects };
  const files = { "s.json": JSON.stringify(written), "m.glb": glbOf(exportOf(tree([node("BsdfDiffuse")]))) };
  const [{ color, nodes, surface }] = Object.values((await documentOf(files)).materials);
  const { factor, shader, shader2 } = nodes[surface];
  expect([color, factor, nodes[shader].type, nodes[shader2].type]).toEqual([
    [1, 0.5, 0],
    0.25,
    "transparent",
    "diffuse",
  ]);
});
