// Small scenes that between them reach every feature of the tracer. Editing one changes its hashes, so add a new one instead.
import { encodeDrawing } from "../../../src/scene/geometry/drawing-file.ts";
import { CAPSULE_FORMS, encodeMesh } from "../../../src/scene/geometry/mesh.ts";
import { box, circle, lines, look, moved, polygons } from "../../support/drawings.ts";
import { encodeGrids } from "../../support/grids.ts";
import { sceneOf } from "../../support/kernel-scenes.ts";
import { ballMesh, lumpy, seededRandom } from "../../support/meshes.ts";
import encodePng from "../../../src/output/image/png.ts";

const track = (from, to) => ({ keyframes: [from, to].map((value, time) => ({ time, value })) });

function randomNumbers(seed, length, low, high) {
  const random = seededRandom(seed);
  return Array.from({ length }, () => low + (high - low) * random());
}

const ball = ballMesh(10, 6, lumpy);
const vertexCount = ball.positions.length / 3;
const randomFloats = (seed, width) => Float32Array.from(randomNumbers(seed, width * vertexCount, 0.2, 1));
const helix = Array.from({ length: 40 }, (_, at) => [Math.cos(at / 3), Math.sin(at / 3), at / 20 - 1]);
const star = Array.from({ length: 41 }, (_, at) => [Math.cos(at * 2.3), Math.sin(at * 2.3)]);
const stroked = { stroke: [0.9, 0.8, 0.1, 0.8], strokeWidth: 0.15 };
const looks = [
  look({ fill: [0.9, 0.2, 0.2, 1], matrix: moved(-1.5, 1), ...stroked }),
  look({ outline: 1, fill: [0.1, 0.5, 0.9, 0.5], matrix: moved(-0.6, 1.2), order: 1 }),
  look({ outline: 1, fill: [0, 0, 0, 0], part: [0.1, 0.7], matrix: moved(1.6, 0.8, 0.5, 0.8), ...stroked }),
  look({ outline: 2, fill: [0, 0, 0, 0], matrix: moved(0.5, 2, -1, 0.7), ...stroked }),
  look({ outline: 3, fill: [0.3, 0.9, 0.4, 1], matrix: moved(2.2, 2.2, -0.5) }),
  look({ image: 0, matrix: moved(0.3, 0.4, 1, 0.6) }),
  look({ isShaded: true, fill: [0.5, 0.5, 0.8, 1], matrix: [0.6, 0, 0, -2.6, 0, 0.5, 0, 2.4, 0.3, 0.3, 1, 0] }),
  look({
    outline: 1,
    plus: { outline: 1, matrix: [0.3, 0.2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
    matrix: moved(0, 3, 0, 0.3),
  }),
  look({ isFixedInFrame: true, fill: [1, 1, 0, 0.6], matrix: moved(4, -3, 0, 0.7) }),
];

const files = {
  "noise.png": await encodePng({
    width: 24,
    height: 16,
    rgba: Uint8Array.from(randomNumbers(1, 24 * 16 * 4, 60, 256)),
  }),
  "sky.hdr": Buffer.concat([
    Buffer.from("#?RADIANCE\n\n-Y 4 +X 6\n"),
    Uint8Array.from(randomNumbers(2, 4 * 6 * 4, 40, 256), (byte, at) => (at % 4 === 3 ? 126 + (byte % 4) : byte)),
  ]),
  "puff.grid": encodeGrids([
    {
      name: "density",
      width: 1,
      size: [10, 10, 10],
      toVoxels: [9, 0, 0, 4.5, 0, 9, 0, 4.5, 0, 0, 9, 4.5],
      values: Float32Array.from(randomNumbers(3, 1000, 0, 1)),
    },
  ]),
  ...Object.fromEntries(
    CAPSULE_FORMS.map((form) => [
      `${form}.mesh`,
      encodeMesh({
        positions: Float32Array.from(helix.flat(), (part) => part / 2),
        indices: Uint32Array.from(
          { length: 39 * 3 },
          (_, at) => Math.floor(at / 3) + Number(at % 3 > 0 && form !== "spheres"),
        ),
        capsules: { form, radii: Float32Array.from(randomNumbers(4, 40, 0.03, 0.08)) },
      }),
    ]),
  ),
  "plain.mesh": encodeMesh({ positions: ball.positions, indices: ball.indices }),
  "smooth.mesh": encodeMesh(ball),
  "full.mesh": encodeMesh({
    ...ball,
    tangents: randomFloats(3, 4),
    uv1: randomFloats(4, 2),
    colors: randomFloats(5, 4),
  }),
  "rigged.mesh": encodeMesh({
    ...ball,
    tangents: randomFloats(3, 4),
    skin: { joints: Uint32Array.from({ length: 2 * vertexCount }, (_, at) => at % 2), weights: randomFloats(6, 2) },
    targets: [{ positions: ball.normals, normals: randomFloats(7, 3) }],
  }),
  drawing: encodeDrawing({
    steps: 2,
    outlines: [polygons(box(-1, -1, 1, 1)), circle(), lines(helix), polygons(star)],
    paths: looks.map((first, path) => ({
      keys: [{ step: 0, look: first }, ...(path % 2 ? [{ step: 1, look: { ...first, order: -1 } }] : [])],
    })),
  }),
};

const map = { file: "noise.png" };
const checker = { type: "checker", colors: [0.9, [0.1, 0.2, 0.7]], scale: [4, 4], backScale: [2, 1] };
const TEXTURES = [
  checker,
  { type: "solid-checker", colors: [0.7, [0.4, 0.1, 0.1]], size: 0.4 },
  { type: "image", ...map, scale: [3, 2], offset: [0.2, 0.1], rotate: 20, wrap: ["mirror", "clamp"] },
  { type: "image", ...map, filter: "nearest", encoding: "linear" },
  { type: "image", ...map, filter: "truncate", offset: [-0.5, -0.5], backScale: [-1, 1] },
];
const NORMAL_MAPS = [
  { ...map, strength: 0.6 },
  { ...map, frame: "upright", filter: "nearest" },
];

const WHITTED_MATERIALS = [
  { color: [0.9, 0.3, 0.2], specular: 0.5, shininess: 20.5, ambientColor: 0.4, diffuse: 0.8 },
  { color: TEXTURES[0], reflection: 0.4, specular: 0.3, highlight: "phong" },
  { color: TEXTURES[1], opacity: 0.3, ior: 1.4, reflection: 0.1 },
  { color: TEXTURES[2], normalMap: NORMAL_MAPS[0] },
  { type: "dimmed", color: TEXTURES[3], reflection: 0.3 },
  { color: TEXTURES[4], normalMap: NORMAL_MAPS[1], specular: track(0, 1) },
];
const CLASSIC_MATERIALS = [
  { type: "diffuse", color: TEXTURES[0] },
  { type: "metal", color: [0.9, 0.6, 0.3], fuzz: 0.2 },
  { type: "glass", color: TEXTURES[1] },
  { type: "diffuse", color: TEXTURES[2], normalMap: NORMAL_MAPS[0], lobe: "cubed" },
  { type: "metal", color: TEXTURES[3], fuzz: 0.5, normalize: false },
  { type: "glass", ior: 1.3, alwaysEntering: true },
];
const physical = (...materials) => materials.map((material) => ({ type: "physical", ...material }));
const channel = (name, range?) => ({ ...map, channel: name, range });
const LOBES = physical(
  { metallic: 1, roughness: 0.4, color: [0.9, 0.6, 0.3] },
  { transmission: 1, roughness: 0.3, absorption: { color: [0.9, 0.5, 0.5], distance: 1 } },
  { clearcoat: 1, clearcoatRoughness: 0.2, clearcoatNormalMap: map, sheen: [0.5, 0.2, 0.4], normalMap: map },
  { transmission: 1, thin: true, roughness: 0, color: [0.6, 0.9, 0.7] },
  { transmission: 0.8, thin: true, roughness: 0.4, specular: 0.5, specularColor: [1, 0.5, 0.2] },
  { transmission: 1, roughness: 0, clearShadow: true },
  { specular: 0, color: checker },
  { metallic: 1, roughness: 0 },
  { emission: [3, 2, 1], emissionStrength: track(1, 2) },
);
const MAPPED = physical(
  {
    metallic: 0.8,
    maps: { color: { ...map, scale: [9, 9] }, roughness: channel("g", [1, 0]), metallic: channel("b") },
    normalMap: map,
  },
  { emission: [3, 2, 1], maps: { emission: { ...map, uvSet: 1 } } },
  { opacityCutoff: 0.6, maps: { opacity: channel("a") } },
  { opacity: 0.7, vertexAlpha: true },
  { unlit: true, color: [0.2, 0.8, 0.4] },
  { doubleSided: false, cutaway: true, emission: 0.3 },
  {
    sheen: 0.6,
    clearcoat: 0.7,
    clearcoatRoughness: 0.5,
    transmission: 0.4,
    maps: {
      specularColor: map,
      sheen: map,
      specular: channel("r"),
      transmission: channel("g"),
      clearcoat: channel("b"),
      clearcoatRoughness: channel("a"),
      sheenRoughness: channel("r"),
    },
  },
);

const SHAPES = [
  ...["sphere", "box", "cylinder", "cone", "square", "disc", "triangle"].map((type) => ({ type })),
  { type: "cylinder", capped: false },
  { type: "cone", capped: false },
  { type: "sphere", scale: 0.5 },
  { type: "box", rotate: track([0, 0, 0], [0, 90, 30]) },
];
const MESHES = [
  { type: "mesh", file: "smooth.mesh" },
  { type: "mesh", file: "full.mesh", rotate: track([0, 0, 0], [0, 90, 0]) },
  { type: "mesh", file: "rigged.mesh", weights: track([0], [0.4]) },
  { type: "mesh", file: "full.mesh", scale: [0.7, 0.6, -0.7] },
  { type: "mesh", file: "plain.mesh" },
];
const skinned = (material) => [
  { type: "group", id: "hip", translate: [0, 1.5, -2], scale: 0.6, children: [] },
  { type: "group", id: "knee", translate: track([0, 1.5, -2], [1, 2, -2]), children: [] },
  { type: "mesh", file: "rigged.mesh", skin: [{ id: "hip" }, { id: "knee" }], weights: [0.1], material },
];
const drawing = (more = {}) => ({ type: "drawing", file: "drawing", images: [map], step: track(0, 3), ...more });

/** A grid of `count` objects, which go through the geometries and the materials in turn. */
function grid(count, geometries, materials) {
  const columns = Math.ceil(Math.sqrt(count));
  const size = 2.2 / columns;
  const place = (cell) => (6 * (cell + 0.5)) / columns - 3;
  return Array.from({ length: count }, (_, index) => ({
    scale: [size, 1.2 * size, 0.9 * size],
    rotate: [index * 17, index * 29, index * 7],
    translate: [place(index % columns), 0.2 + size, place(Math.floor(index / columns))],
    material: materials[index % materials.length],
    ...geometries[index % geometries.length],
  }));
}

const floor = (type) => ({ type: "plane", material: { type, color: 0.6 } });
const LAMPS = [
  { type: "point", position: [0.2, 2.5, 0.4], intensity: 3, falloff: "inverse-square", range: 9, radius: 0.2 },
  { type: "spot", position: [-4, 6, 2], direction: [4, -6, -2], angle: 22, softness: 0.4, intensity: 0.5 },
  { type: "spot", position: [4, 5, 2], direction: [-4, -6, -2], softness: 0.7, fade: "squared", flat: true },
  { type: "directional", direction: track([-1, -2, -1], [1, -2, -1]), intensity: 0.4, spread: 5 },
];
const AREA_LIGHTS = [
  { type: "area", position: [3, 3, 0], direction: [-1, -1, 0], intensity: 4, size: [1, 2] },
  { type: "area", position: [-3, 3, 0], direction: [1, -1, 0], intensity: 4, shape: "disc" },
];
const MARKS = [
  { from: [-3, 0.5, 2], to: [3, 1, -2], tip: true, part: 0.9, width: 0.03, color: [1, 0, 0] },
  { from: [0, 2, 0], width: 0.1, opacity: 0.5 },
];
const gradient = { type: "gradient", bottom: 0.2, top: [0.3, 0.4, 0.7] };
const camera = { position: [0.3, 5, 8], target: [0, 0.8, 0], fov: 42 };
const fromFront = { position: [1, 2.5, 8], target: [0, 1.4, 0] };

const scene = (integrator, settings, document) =>
  sceneOf(
    { camera, ...document, settings: { integrator, width: 48, height: 32, duration: 1, fps: 10, ...settings } },
    files,
  );
const whitted = (settings, document) =>
  scene("whitted", settings, { sky: gradient, ambient: 0.08, lights: LAMPS, ...document });
const path = (settings, document) => scene("path", settings, document);
const graphOf = (root, node, more = {}) => ({
  type: "graph",
  nodes: { node, noise: { type: "noise" } },
  [root]: "node",
  ...more,
});
const inRow = (objects) => objects.map((object, at) => ({ translate: [2 * at - 2, 1, 1], scale: 1.5, ...object }));
const fewBalls = [floor("diffuse"), ...grid(4, [{ type: "sphere" }], CLASSIC_MATERIALS.slice(0, 3))];

export const GOLDEN_SCENES = {
  "whitted, few shapes": whitted(
    {},
    { objects: [floor("phong"), ...grid(16, SHAPES, WHITTED_MATERIALS)], marks: MARKS },
  ),
  "whitted, many shapes": whitted(
    { samples: 1, transfer: "linear" },
    {
      camera: { ...camera, mirror: true, edgeToEdge: true, pixelShift: [0.5, -0.5], fit: "horizontal", fov: 60 },
      objects: [floor("phong"), ...grid(60, SHAPES, WHITTED_MATERIALS.slice(0, 3))],
    },
  ),
  "whitted, meshes": whitted(
    { transparent: true, tonemap: "neutral" },
    {
      camera: { type: "orthographic", position: [1, 5, 8], size: 6, near: 7.5, shift: [0.05, 0.1] },
      objects: [...grid(7, [...MESHES, SHAPES[0]], WHITTED_MATERIALS), ...skinned({})],
    },
  ),
  "whitted, drawings": whitted(
    {},
    {
      camera: fromFront,
      backdrop: [0.1, 0, 0.2],
      lights: LAMPS.slice(3),
      objects: [floor("dimmed"), drawing(), drawing({ translate: [1, 0.5, -2], material: WHITTED_MATERIALS[1] })],
    },
  ),
  "path, classic materials": path(
    { lightsLastHit: false, bounces: 3, transfer: "gamma2", lift: 0.01, seed: 7 },
    {
      camera: { ...camera, lens: { radius: 0.1, focus: 8 }, orbit: { center: [0, 0, 0], angle: track(0, 40) } },
      sky: gradient,
      objects: [floor("diffuse"), ...grid(12, SHAPES, CLASSIC_MATERIALS)],
    },
  ),
  "path, physical lobes": path(
    { samples: 8, tonemap: "agx", exposure: -0.5 },
    {
      sky: { type: "image", file: "sky.hdr", rotate: 30, intensity: 0.5 },
      lights: [...LAMPS, ...AREA_LIGHTS],
      objects: [floor("diffuse"), ...grid(40, SHAPES, LOBES)],
    },
  ),
  "path, mapped meshes": path(
    { depthBias: true, clamp: 4, denoise: true, tonemap: "neutral", transparent: true },
    { sky: { type: "studio" }, objects: [...grid(12, MESHES, MAPPED), ...skinned(MAPPED[1]), SHAPES[9]] },
  ),
  "path, drawings": path(
    { shutter: 1 },
    {
      camera: fromFront,
      sky: 0.3,
      backdrop: 0.05,
      lights: LAMPS.slice(0, 1),
      objects: [
        floor("diffuse"),
        drawing(),
        drawing({ translate: track([1, 0, -2], [2, 1, -2]), material: { type: "diffuse", color: checker } }),
      ],
      marks: MARKS,
    },
  ),
  "path, adaptive": path(
    { width: 12, height: 8, samples: 600, bounces: 2 },
    { camera: fromFront, sky: gradient, objects: fewBalls },
  ),
  "path, denoised": path(
    { denoise: true, shutter: 0.5, width: 70, height: 45 },
    { camera: { ...camera, fov: track(40, 60) }, sky: gradient, lights: AREA_LIGHTS, objects: fewBalls },
  ),
  "path, volumes": path(
    { denoise: true },
    {
      sky: gradient,
      lights: LAMPS,
      objects: [
        floor("diffuse"),
        ...inRow([
          { type: "box", material: graphOf("volume", { type: "volume-scatter", density: 2, phase: "mie" }) },
          {
            type: "box",
            material: graphOf("volume", { type: "volume-principled", density: "noise", emissionStrength: 0.2 }),
          },
          {
            type: "box",
            material: graphOf("volume", { type: "volume-principled" }),
            grids: { files: [{ file: "puff.grid" }] },
          },
        ]),
      ],
    },
  ),
  "path, skin in fog": path(
    {},
    {
      fog: { nodes: { haze: { type: "volume-scatter", density: track(0.02, 0.1) } }, volume: "haze" },
      lights: LAMPS,
      objects: [
        floor("diffuse"),
        ...inRow(
          ["random-walk", "burley", "random-walk-skin"].map((subsurfaceMethod) => ({
            type: "mesh",
            file: "smooth.mesh",
            scale: 0.8,
            material: graphOf("surface", {
              type: "principled",
              subsurfaceWeight: 1,
              subsurfaceScale: 0.3,
              subsurfaceMethod,
            }),
          })),
        ),
      ],
    },
  ),
  "path, hair on displaced ground": path(
    {},
    {
      sky: gradient,
      lights: LAMPS,
      objects: [
        {
          type: "mesh",
          file: "smooth.mesh",
          scale: [4, 0.2, 3],
          dicing: {},
          material: graphOf(
            "surface",
            { type: "diffuse" },
            { displacement: "noise.color", displacementMethod: "both" },
          ),
        },
        ...inRow(
          CAPSULE_FORMS.map((form, at) => ({
            type: "mesh",
            file: `${form}.mesh`,
            material: graphOf("surface", { type: ["hair-principled", "hair", "diffuse"][at] }),
          })),
        ),
      ],
    },
  ),
  "path, shadow catcher and linked lamps": path(
    { transparent: true, denoise: true },
    {
      sky: gradient,
      lights: [
        { type: "point-lamp", position: [2, 4, 2], radius: 0.5, intensity: 9, receivers: { exclude: ["first"] } },
        { type: "sun-lamp", direction: [1, -2, 0], spread: 9, blockers: { include: ["first"] }, shadowCatcher: false },
      ],
      objects: [
        { ...floor("diffuse"), visibility: { shadowCatcher: true } },
        ...inRow(["first", "second"].map((name) => ({ type: "sphere", visibility: { groups: [name] } }))),
      ],
    },
  ),
  // Kernels are specialised, so a scene with one of each thing runs other code than a full one does.
  "whitted, one instance": whitted(
    {},
    { lights: LAMPS.slice(0, 1), objects: grid(1, MESHES.slice(1), WHITTED_MATERIALS) },
  ),
  "path, one still mesh": path({}, { sky: { type: "studio" }, objects: grid(1, MESHES, physical({})) }),
  "path, one glowing ball": path({}, { objects: [floor("physical"), ...grid(1, [SHAPES[9]], LOBES.slice(-1))] }),
  "path, glowing shapes": path({}, { objects: [floor("diffuse"), ...grid(11, SHAPES, MAPPED.slice(1, 2))] }),
  flat: scene(
    "flat",
    { width: 96, height: 64 },
    {
      camera: { type: "orthographic", position: [0, 1, 20], target: [0, 1, 0], size: 6 },
      sky: 0.1,
      objects: [drawing()],
    },
  ),
  "flat, in perspective": scene(
    "flat",
    { width: 96, height: 64, transparent: true, tonemap: "agx", exposure: 1 },
    { camera: fromFront, objects: [drawing({ rotate: [10, 30, 0] })] },
  ),
};
