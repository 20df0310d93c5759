// A lotus of stained glass and gold wire turns and breathes on a pond. Its last frame leads into its first.
// The glass glows by an emission map; the reflections, highlights and blur are traced.
import { animation, AreaLight, Camera, range, Solid } from "tabfarm";

type SceneObject = ConstructorParameters<typeof Solid>[0];
type Triple = [number, number, number];

const SECONDS = 2;
const PETALS = 8;
/** From the heart outward. `lean` is in degrees from upright, when the flower is open. */
const WHORLS = [
  { size: 0.95, lean: 33, glow: 1.35 },
  { size: 1.25, lean: 50, glow: 0.7 },
  { size: 1.45, lean: 68, glow: 0.34 },
];

/** Goes from one value to the other at an even pace. */
const drift = <Value>(from: Value, to: Value) => ({
  keyframes: [
    { time: 0, value: from },
    { time: SECONDS, value: to },
  ],
});

/** Goes there and back. `late` is the share of the loop by which it lags. */
const swing = <Value>(from: Value, to: Value, late: number) => ({
  keyframes: range(5).map((step) => ({
    time: (late + step / 2 - 1) * SECONDS,
    value: step % 2 === 0 ? from : to,
    easing: "sine" as const,
  })),
});

function lotus(translate: Triple, scale: number, late: number): Solid {
  const petals = WHORLS.flatMap(({ size, lean }, whorl) => {
    const petal: SceneObject = {
      type: "group",
      scale: size,
      rotate: swing<Triple>([lean, 0, 0], [lean - 15, 0, 0], late + 0.1 - whorl * 0.05),
      translate: [0, 0.16 - whorl * 0.04, 0.06 + whorl * 0.05],
      children: [
        { type: "model", file: "petal.obj", material: `glass ${whorl}` },
        { type: "model", file: "petal-wire.obj", material: "gold" },
      ],
    };
    const turns = range(PETALS).map((index) => (360 * (index + whorl / 2)) / PETALS);
    return turns.map((turn): SceneObject => ({ type: "group", rotate: [0, turn, 0], children: [petal] }));
  });
  const rising = swing<Triple>([0, 1.24, 0], [0, 0.98, 0], late + 0.12);
  const heart: SceneObject[] = [
    { type: "sphere", material: "crystal", scale: 0.2, translate: rising },
    { type: "sphere", material: "flame", scale: 0.11, translate: [0, 0.48, 0] },
  ];
  const rotate = drift<Triple>([0, 12, 0], [0, 12 + 360 / PETALS, 0]);
  return new Solid({ type: "group", translate, scale, rotate, children: [...heart, ...petals] });
}

/** Steps that never repeat scatter them evenly. */
function lantern(index: number): Solid {
  const [x, y, z] = [0.618, 0.755, 0.57].map((step) => (index * step + 0.3) % 1);
  const place = (height: number): Triple => [(x - 0.5) * 19, 0.25 + y * y * 1.7 + height, -7 - z * 10];
  const material = { type: "physical", unlit: true, color: ["#ffc677", "#d9803f", "#2f8fa3"][index % 3] } as const;
  return new Solid({
    type: "sphere",
    material,
    scale: 0.07 + 0.08 * ((index * 0.41) % 1),
    translate: swing(place(0), place(0.1), z),
  });
}

/** A leaf of enamel with gold ribs, and a drop of dew. */
function pad(x: number, z: number, scale: number): Solid {
  const ribs = range(7).map((index): SceneObject => ({
    type: "box",
    material: "gold",
    scale: [1.96, 0.07, 0.014],
    rotate: [0, (180 * index) / 7, 0],
  }));
  const children: SceneObject[] = [
    { type: "cylinder", material: "gold", scale: [1, 0.026, 1] },
    { type: "cylinder", material: "enamel", scale: [0.96, 0.03, 0.96] },
    { type: "sphere", material: "crystal", scale: [0.17, 0.14, 0.17], translate: [0.25, 0.175, 0.2] },
    ...ribs,
  ];
  const rotate = swing<Triple>([0, 0, 0], [0, 7, 0], Math.abs(z) % 1);
  return new Solid({ type: "group", translate: [x, 0, z], scale, rotate, children });
}

const glass = (glow: number) =>
  ({
    type: "physical",
    color: "#cc9fae",
    transmission: 1,
    thin: true,
    roughness: 0,
    emission: glow,
    maps: { emission: { file: "petal.png" } },
  }) as const;

export default animation(
  (scene) => {
    const target: Triple = [0, 0.46, 0];
    scene.add(
      new Solid({ type: "plane", material: "water" }),
      [lotus([0, 0, 0], 1, 0), lotus([-3.1, 0, -4], 0.55, 0.3), lotus([3.6, 0, -6.5], 0.6, 0.6)],
      range(30).map(lantern),
      [pad(-2, 0.75, 0.62), pad(2.25, -0.5, 0.55), pad(1.75, 1.35, 0.36)],
      new AreaLight({
        position: [-5, 5, -1],
        target,
        shape: "disc",
        size: [2.5, 2.5],
        color: "#9db4ff",
        intensity: 20,
      }),
      new AreaLight({
        position: [3, 5, 4.5],
        target,
        shape: "disc",
        size: [2.5, 2.5],
        color: "#ffe0c0",
        intensity: 50,
      }),
      new Camera({ position: [0, 1.9, 6.1], target, fov: 26, lens: { radius: 0.055, focus: 5.8 } }),
    );
    scene.wait(SECONDS);
  },
  {
    title: "Lotus",
    // Small and few, for a quick first video.
    width: 640,
    height: 360,
    fps: 24,
    integrator: "path",
    samples: 12,
    bounces: 7,
    clamp: 6,
    denoise: true,
    sky: { type: "gradient", bottom: "#062c42", top: "#000005" },
    materials: {
      ...Object.fromEntries(WHORLS.map(({ glow }, whorl) => [`glass ${whorl}`, glass(glow)])),
      gold: { type: "physical", color: "#ffdc94", metallic: 1, roughness: 0.45 },
      enamel: { type: "physical", color: "#024650", roughness: 0.25 },
      crystal: { type: "physical", color: 1, transmission: 1, roughness: 0, ior: 1.6 },
      flame: { type: "physical", color: 0, specular: 0, emission: "#ffc470", emissionStrength: 12 },
      water: {
        type: "physical",
        color: 0.33,
        metallic: 1,
        roughness: 0,
        normalMap: {
          file: "ripples.png",
          scale: [0.25, 0.8],
          offset: drift<[number, number]>([0, 0], [0, -1]),
          strength: 0.07,
        },
      },
    },
  },
);
