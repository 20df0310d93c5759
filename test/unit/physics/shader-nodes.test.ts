// The lobes of shader nodes. All are in one kernel, so each is tested beside the slots that it leaves empty.
import { describe, expect, test } from "vitest";
import { mean } from "../../support/light-pictures.ts";
import { seededRandom } from "../../support/meshes.ts";
import { bsdfEvaluator } from "../../support/scattering.ts";
import { checksWith, directionAt } from "./bsdf-checks.ts";
import { picker } from "./material-limits.ts";
import { invalidResults } from "./invalid-results.ts";

const SHARED = { east: { type: "color", color: [1, 0.3, 0] }, tilted: { type: "color", color: [0.5, 0, 1] } };
const graphOf = (surface, more = {}) => ({ type: "graph", nodes: { ...SHARED, ...more, surface }, surface: "surface" });
const white = (type, inputs) => graphOf({ type, color: 1, ...inputs });
const principled = (inputs) => graphOf({ type: "principled", baseColor: 1, ...inputs });
const BRUSHED = { anisotropy: 0.4, rotation: 0.1, tangent: "east" };
const FILM = { thinFilmThickness: 400, thinFilmIor: 1.8 };

/** Each has the least and the most of the light that it may keep. Their lobes are wide enough to integrate on a grid. */
const ALL = [0.98, 1.02];
const ROUGH = {
  "rough diffuse": [white("diffuse", { roughness: 1 }), ALL],
  translucent: [white("translucent"), ALL],
  "multiscatter glossy": [white("glossy", { roughness: 0.9 }), ALL],
  "brushed GGX": [white("glossy", { distribution: "ggx", roughness: 0.6, ...BRUSHED }), [0.65, 0.9]],
  "brushed Beckmann": [white("glossy", { distribution: "beckmann", roughness: 0.6, ...BRUSHED }), [0.8, 1]],
  "brushed Ashikhmin": [white("glossy", { distribution: "ashikhmin-shirley", roughness: 0.6, ...BRUSHED }), [0.5, 1]],
  metallic: [graphOf({ type: "metallic", baseColor: 1, edgeTint: 1, roughness: 0.7 }), ALL],
  "filmed conductor": [graphOf({ type: "metallic", fresnelType: "physical-conductor", ...FILM }), [0.1, 0.9]],
  "multiscatter glass": [white("glass", { roughness: 0.7 }), ALL],
  "Beckmann glass": [white("glass", { distribution: "beckmann", roughness: 0.7 }), [0.7, 1]],
  "microfibre sheen": [white("sheen", { roughness: 1 }), [0.3, 0.75]],
  velvet: [white("sheen", { distribution: "ashikhmin", roughness: 1 }), [0.02, 1]],
  "diffuse toon": [white("toon", { size: 0.6 }), ALL],
  "glossy toon": [white("toon", { component: "glossy", size: 0.7, smooth: 0.3 }), [0.35, 0.8]],
  "subsurface of no depth": [white("subsurface-scattering", { scale: 0 }), ALL],
  plastic: [principled({}), ALL],
  "Principled glass": [principled({ transmissionWeight: 1, roughness: 0.8 }), ALL],
  "thin Principled": [principled({ thinWall: 1, transmissionWeight: 0.5, subsurfaceWeight: 1, roughness: 0.7 }), ALL],
  "all of Principled": [
    principled({
      metallic: 0.3,
      transmissionWeight: 0.3,
      coatWeight: 1,
      coatRoughness: 0.5,
      sheenWeight: 0.7,
      roughness: 0.6,
      diffuseRoughness: 0.5,
    }),
    ALL,
  ],
};

const SMOOTH = {
  mirror: white("glossy", { roughness: 0 }),
  "nearly a mirror": white("glossy", { distribution: "beckmann", roughness: 0.01 }),
  "clear glass": white("glass"),
  "nearly clear glass": white("glass", { distribution: "beckmann", roughness: 0.01 }),
  "rough glass that does not bend": white("glass", { roughness: 0.5, ior: 1 }),
  bubble: white("glass", { ior: 1, ...FILM }),
  "polished plastic": principled({ roughness: 0 }),
};

const refraction = white("refraction", { distribution: "ggx", roughness: 0.7 });

/** Inputs at the ends of their ranges, and beyond. */
function extremesOf(random) {
  const pick = picker(random);
  const share = () => pick([-1, 0, 1e-4, 0.5, 1, 3]);
  const color = () => [0, 1, 2].map(() => pick([0, 0.5, 1, 4]));
  const ior = () => pick([0, 0.5, 1, 1.0011, 1.5, 1000]);
  const shares = (names) => Object.fromEntries(names.split(" ").map((name) => [name, share()]));
  const film = () => ({ thinFilmThickness: pick([0, 0.5, 500, 1e5]), thinFilmIor: ior() });
  const common = (...distributions) => ({ distribution: pick(distributions), roughness: share(), normal: "tilted" });
  const layers = "metallic transmissionWeight coatWeight coatRoughness sheenWeight sheenRoughness specularIorLevel";
  return [
    {
      type: "principled",
      ...common("multi-ggx"),
      ...shares(`${layers} diffuseRoughness subsurfaceWeight anisotropic`),
      ...film(),
      ...{ baseColor: color(), specularTint: color(), coatTint: color(), tangent: "east" },
      ...{ ior: ior(), coatIor: ior(), thinWall: pick([0, 1]) },
    },
    { type: "glossy", ...common("multi-ggx", "beckmann", "ashikhmin-shirley"), anisotropy: share(), tangent: "tilted" },
    {
      type: "metallic",
      ...common("multi-ggx"),
      fresnelType: "physical-conductor",
      ior: color(),
      extinction: color(),
      ...film(),
    },
    { type: "glass", ...common("multi-ggx", "beckmann"), color: color(), ior: ior(), ...film() },
    { type: "sheen", ...common("microfiber", "ashikhmin") },
    { type: "toon", component: pick(["diffuse", "glossy"]), ...shares("size smooth") },
  ].map((surface) => graphOf(surface));
}

const rough = Object.entries(ROUGH).map(([name, [material, albedos]]) => [name, material, albedos]);
const evaluate = await bsdfEvaluator([...rough.map(([, material]) => material), ...Object.values(SMOOTH), refraction]);
// Velvet draws some directions in which it is black.
const { samplesOf, misfitOf, weightGapsOf } = checksWith(
  evaluate,
  ({ direction, pdf }) => direction[1] !== 0 && pdf > 0,
);

/** A negative cosine looks from inside. */
const cosinesFor = (name, cosines) => (name.includes("glass") ? cosines.flatMap((cos) => [cos, -cos]) : cosines);
const albedoOf = async (material, cos, count) =>
  mean((await samplesOf(material, directionAt(cos), count)).map(({ weight }) => weight[0]));

describe.each([...rough, ["refracting glass", refraction, [0, 1]]])("%s", (name, material, [least, most]) => {
  test("samples directions with the pdf that it claims", async () => {
    for (const cos of cosinesFor(name, [0.55]))
      expect(await misfitOf(material, material, cos), `${cos}`).toBeLessThan(4);
  });

  test("keeps as much light in a furnace as its model does", async () => {
    for (const cos of cosinesFor(name, [1, 0.5, 0.15])) {
      const albedo = await albedoOf(material, cos, 8000);
      expect(albedo, `${cos}`).toBeGreaterThan(least);
      expect(albedo, `${cos}`).toBeLessThan(most);
    }
  });

  test("weighs a sample by its value over its pdf", async () => {
    const gaps = await weightGapsOf(material);
    expect(gaps.length).toBeGreaterThan(150);
    expect(Math.max(...gaps)).toBeLessThan(0.002);
  });
});

test.each(Object.entries(SMOOTH))("%s keeps all light in a furnace", async (name, material) => {
  for (const cos of cosinesFor(name, [1, 0.5, 0.15])) expect(await albedoOf(material, cos, 4000)).toBeCloseTo(1, 1.5);
});

test("a highlight gets its albedo's share of the samples, since that decides how many rays are glossy", async () => {
  const samples = await samplesOf(SMOOTH["polished plastic"], directionAt(1), 20_000);
  expect(mean(samples.map(({ pdf }) => Number(pdf > 1e6)))).toBeCloseTo(0.04, 2);
});

test("a graph with more lobes of one type than there are slots keeps the light of all", async () => {
  const nodes = { sum0: { type: "add-shader" } };
  for (let at = 1; at <= 6; at++) {
    nodes[`lobe${at}`] = { type: "diffuse", color: [at / 21, 0, 0], roughness: at * 1e-6 };
    nodes[`sum${at}`] = { type: "add-shader", shader: `sum${at - 1}`, shader2: `lobe${at}` };
  }
  const material = { type: "graph", nodes, surface: "sum6" };
  const [{ value }] = await (await bsdfEvaluator([material]))(material, [{ wo: directionAt(0.5), wi: [0, 1, 0] }]);
  expect(value[0]).toBeCloseTo(1 / Math.PI, 5);
});

test("a light that shines on one kind of lobe leaves out the others", async () => {
  const layers = { metallic: 0.3, roughness: 0.6 };
  const list = [
    principled({
      ...layers,
      coatWeight: 1,
      coatRoughness: 0.5,
      sheenWeight: 0.4,
      transmissionWeight: 0.5,
      thinWall: 1,
    }),
    { type: "physical", ...layers, clearcoat: 1, clearcoatRoughness: 0.5, sheen: 0.4, transmission: 0.5 },
  ];
  const queries = [0.8, -0.8].map((cos) => ({ wo: directionAt(0.5), wi: [-0.6, cos, 0] }));
  async function valuesUnder(diffuse, glossy, transmission) {
    const lit = await bsdfEvaluator(list, {}, { minAlpha: 0, visibility: { diffuse, glossy, transmission } });
    const results = [...(await lit(list[0], queries)), ...(await lit(list[1], queries))];
    return results.map(({ value }) => value[0]);
  }
  const all = await valuesUnder(true, true, true);
  const diffuse = await valuesUnder(true, false, false);
  const glossy = await valuesUnder(false, true, false);
  for (const above of [0, 2]) {
    expect(Math.min(diffuse[above], glossy[above], all[above + 1])).toBeGreaterThan(1e-3);
    expect(diffuse[above] + glossy[above]).toBeCloseTo(all[above], 5);
    expect([diffuse[above + 1], glossy[above + 1]]).toEqual([0, 0]);
  }
});

test("no node at its limits gives a NaN, an infinity or a negative number, at any angle", async () => {
  const random = seededRandom(3);
  const list = Array.from({ length: 60 }, () => extremesOf(random)).flat();
  const evaluateExtreme = await bsdfEvaluator(list, {}, { minAlpha: 0 });
  const directions = [1, 0.5, 1e-3, 0, -1e-8, -Math.sqrt(5) / 3, -1].map(directionAt);
  const faults = await invalidResults(evaluateExtreme, list, directions, random);
  expect(faults.length, JSON.stringify(faults[0])).toBe(0);
});
