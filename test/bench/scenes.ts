import encodePng from "../../src/output/image/png.ts";
import { validateScene } from "../../src/scene/index.ts";
import { ballMesh, lumpy } from "../support/meshes.ts";

export const scene = (document, files = {}) => ({
  document: validateScene({ version: 1, ...document }),
  files: new Map(Object.entries(files)),
});

/** POV-Ray is left-handed, so the camera is mirrored. */
export const whitted = (objects, files?) =>
  scene(
    {
      settings: { width: 1920, height: 1080, samples: 1, bounces: 4 },
      camera: { position: [0, 2.6, -7.5], target: [0, 0.5, 0.5], fov: 38, mirror: true },
      sky: [0.1, 0.15, 0.25],
      ambient: 0.1,
      lights: [
        { type: "point", position: [5, 8, -5], intensity: 0.55 },
        { type: "point", position: [-6, 6, -2], intensity: 0.4 },
      ],
      objects,
    },
    files,
  );

export const tint = (index) => [0, 2, 4].map((phase) => 0.5 + 0.4 * Math.sin(index * 1.7 + phase));
export const shiny = (color, reflection = 0) => ({ color, specular: 0.6, shininess: 32, reflection });

/** Stands a shape on the floor. */
export function standing(type, [x, z], size, material, turn = 0) {
  const [scale, y] = {
    sphere: [size, size],
    box: [1.5 * size, 0.75 * size],
    cylinder: [[0.8 * size, 2 * size, 0.8 * size], 0],
    cone: [[size, 2.4 * size, size], 0],
  }[type];
  return { type, scale, rotate: [0, turn, 0], translate: [x, y + 0.001, z], material };
}

export const FLOOR = { type: "plane", material: { color: 0.7 } };
const SOLIDS = ["sphere", "box", "sphere", "cylinder", "cone"];

export const fewObjects = () =>
  whitted([
    FLOOR,
    standing("sphere", [-2.2, 0.5], 1, shiny(tint(0))),
    standing("sphere", [0.1, -0.8], 0.7, shiny(tint(1))),
    standing("cylinder", [2.2, 0.8], 1, shiny(tint(2))),
  ]);

/** A floor and `count` − 1 solids, spread evenly over the same ground whatever their number. */
export function manyObjects(count) {
  const solids = Array.from({ length: count - 1 }, (_, index) => {
    const radius = 4.2 * Math.sqrt((index + 0.5) / count);
    const angle = index * 2.39996;
    const place = [radius * Math.cos(angle), 1 + radius * Math.sin(angle)];
    return standing(SOLIDS[index % 5], place, 2.2 / Math.sqrt(count), shiny(tint(index)), index * 25);
  });
  return whitted([FLOOR, ...solids]);
}

export async function mirrorsAndTextures() {
  const width = 1024;
  const height = 512;
  const rgba = Uint8Array.from({ length: width * height * 4 }, (_, at) => {
    const x = ((at >> 2) % width) / width;
    const y = (at >> 2) / width / height;
    return at % 4 === 3 ? 255 : 150 + 90 * Math.sin(2 * Math.PI * (4 * x + Math.sin(9 * y)) + (at % 4) * 1.5);
  });
  const image = { type: "image", file: "marble.png", scale: [-1, 1], offset: [0.75, 0] };
  const floor = { color: { type: "solid-checker", colors: [0.8, 0.15] }, reflection: 0.25 };
  const balls = Array.from({ length: 7 }, (_, index) => {
    const material = index % 2 ? shiny(image, 0.15) : shiny(tint(index), 0.6);
    return standing("sphere", [(index - 3) * 1.35, (index % 3) * 1.4 - 1], 0.65, material);
  });
  const objects = [{ type: "plane", material: floor }, ...balls];
  return whitted(objects, { "marble.png": await encodePng({ width, height, rgba }) });
}

/** Five walls, two spheres and a block. All light comes from a white sky, through the open front. */
export function cornellBox() {
  const matte = (color) => ({ type: "diffuse", color });
  const wall = (rotate, translate, color) => ({ type: "square", scale: 2, rotate, translate, material: matte(color) });
  return scene({
    settings: { width: 256, height: 256, integrator: "path", samples: 64, bounces: 4, adaptive: false },
    camera: { position: [0, 0, 3.7], fov: 39.6 },
    sky: 2,
    objects: [
      wall([0, 0, 0], [0, -1, 0], 0.73),
      wall([0, 0, 0], [0, 1, 0], 0.73),
      wall([90, 0, 0], [0, 0, -1], 0.73),
      wall([0, 0, 90], [-1, 0, 0], [0.65, 0.05, 0.05]),
      wall([0, 0, 90], [1, 0, 0], [0.12, 0.45, 0.15]),
      {
        type: "box",
        scale: [0.6, 1.2, 0.6],
        rotate: [0, 20, 0],
        translate: [-0.38, -0.4, -0.35],
        material: matte(0.73),
      },
      { type: "sphere", scale: 0.36, translate: [0.45, -0.64, 0.1], material: matte(0.73) },
      { type: "sphere", scale: 0.2, translate: [-0.3, -0.8, 0.55], material: matte([0.2, 0.3, 0.7]) },
    ],
  });
}

export function lumpyBall(triangles) {
  const rings = Math.round(Math.sqrt(triangles / 4));
  return ballMesh(2 * rings, rings, lumpy);
}

/** One mesh file, shown once for each placement. */
export const meshScene = (bytes, placements = [{}]) =>
  scene(
    {
      settings: { width: 256, height: 144, integrator: "path", samples: 4, bounces: 4 },
      camera: { position: [0, 0, 4] },
      sky: 1,
      materials: { clay: { type: "physical" } },
      objects: placements.map((placement) => ({ type: "mesh", file: "shape.mesh", material: "clay", ...placement })),
    },
    { "shape.mesh": bytes },
  );
