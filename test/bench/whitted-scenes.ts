// Scenes that the tracer is not tuned on. Replace one that it comes to be.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openScene } from "../../src/formats/index.ts";
import { CORPUS } from "./report.ts";
import { FLOOR, shiny, standing, tint, whitted } from "./scenes.ts";

const { sin, cos, PI } = Math;
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const placed = (type, scale, translate, material, rotate = [0, 0, 0]) => ({ type, scale, rotate, translate, material });

/** 820 half-mirrored balls, each with nine smaller ones on it. */
function sphereflake() {
  const seats = upTo(9).map((at) => (at < 6 ? [90, 60 * at] : [35, 30 + 120 * at]));
  const flake = (levels) => [
    { type: "sphere", material: shiny(tint(levels), 0.5) },
    ...(levels === 0 ? [] : seats).map(([tilt, turn]) => ({
      type: "group",
      rotate: [tilt, turn, 0],
      children: [{ type: "group", scale: 1 / 3, translate: [0, 4 / 3, 0], children: flake(levels - 1) }],
    })),
  ];
  return whitted([FLOOR, { type: "group", scale: 1.15, translate: [0, 1.16, 0], children: flake(3) }]);
}

/** A double helix of 240 balls and 120 rods, lying down. */
function molecule() {
  const rungs = upTo(120).map((at) => ({
    type: "group",
    rotate: [14 * at, 0, 0],
    translate: [(at - 60) / 14, 1.3, 0.5],
    children: [
      placed("cylinder", [0.03, 2, 0.03], [0, -1, 0], shiny(0.8)),
      ...[-1, 1].map((end) => placed("sphere", 0.14, [0, end, 0], shiny(tint(at + 3 * end)))),
    ],
  }));
  return whitted([FLOOR, ...rungs]);
}

/** 2,500 blocks of many heights, seen at a slant, so that most are hidden. */
function city() {
  const blocks = upTo(2500).map((at) => {
    const [x, z] = [(at % 50) / 4 - 6, Math.floor(at / 50) / 4 - 2];
    const height = 0.15 + 0.9 * sin(at * 12.9898) ** 8;
    return placed("box", [0.17, height, 0.17], [x, height / 2 + 0.001, z], { color: tint(at % 7) });
  });
  return whitted([FLOOR, ...blocks]);
}

/** Fifteen polished balls on a table with a rim. */
function billiards() {
  const rack = upTo(5).flatMap((row) => upTo(row + 1).map((at) => [0.82 * (at - row / 2), 0.72 * row - 1.5]));
  const rim = (scale, translate) => placed("box", scale, translate, shiny([0.3, 0.12, 0.05], 0.1));
  return whitted([
    { type: "plane", material: { color: [0.05, 0.35, 0.12] } },
    ...rack.map((place, at) => standing("sphere", place, 0.4, shiny(tint(at), 0.2))),
    rim([9, 0.5, 0.4], [0, 0.26, 3.5]),
    ...[-4.75, 4.75].map((x) => rim([0.4, 0.5, 8], [x, 0.26, -0.3])),
  ]);
}

/** A ring of 24 columns with cones on top, over a polished floor. */
function rotunda() {
  const columns = upTo(24).flatMap((at) => {
    const [x, z] = [3.2 * cos((at * PI) / 12), 1.5 + 3.2 * sin((at * PI) / 12)];
    return [
      placed("cylinder", [0.16, 1.8, 0.16], [x, 0.001, z], { color: 0.85 }),
      placed("cone", [0.3, 0.5, 0.3], [x, 1.802, z], shiny(tint(at))),
    ];
  });
  return whitted([{ type: "plane", material: { color: 0.5, reflection: 0.3 } }, ...columns]);
}

export const WRITTEN_SCENES = { sphereflake, molecule, city, billiards, rotunda };

export const CORPUS_SCENES = [
  "std-nuno-snowman",
  "std-nuno-stickman",
  "std-dorian-columns",
  "std-sgkhusal-portico",
  "std-sgkhusal-beautiful",
  "std-librity-among_us",
  "2020-victor-6-nine_spheres",
  "2020-darbib-all_objects",
];

/** A student's miniRT scene, at 1080p. POV-Ray's rays go through the middles of pixels, so these do too. */
export async function corpusScene(stem) {
  const name = join(CORPUS, "minirt-wild", `${stem}.rt`);
  const options = { lenient: true, settings: { width: 1920, height: 1080 } };
  const { scene } = await openScene([{ name, bytes: readFileSync(name) }], options);
  return { ...scene, document: { ...scene.document, camera: { ...scene.document.camera, pixelShift: [0, 0] } } };
}
