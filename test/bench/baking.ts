// The whole of `tabfarm check` on scripts: starting, baking in the sandbox, and checking what that makes.
import { match } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIRST_SCRIPT, scriptOf } from "../support/scripts.ts";
import { usageOf } from "./command-usage.ts";
import { fastest, ROUNDS } from "./measure.ts";
import { OUTPUT } from "./output.ts";

const PAGE = `const letter = (at) => String.fromCharCode(65 + (at % 26) + (at % 3 ? 32 : 0));
  const page = (stride) => new t.Text(t.range(40).map((row) => t.range(50).map((column) => letter(7 * row + stride * column)).join("")).join("\\n"), { fontSize: 12 });`;

const REDRAWN = `const x = new t.ValueTracker();
  const dot = t.alwaysRedraw(() => new t.Dot(t.polar(2, x.getValue())));
  const wave = () => new t.FunctionGraph((u) => Math.sin(u + x.getValue()), { xRange: [-5, 5, 0.1] });
  scene.add(dot, new t.TracedPath(dot), [() => new t.Arrow(t.ORIGIN, dot), () => new t.DashedLine(dot, [3, 0]), wave].map(t.alwaysRedraw));
  scene.play(x.animate.setValue(20), { runTime: 10 });`;

const CUBES = `const cubes = new t.Group(t.range(100).map(() => new t.Cube({ sideLength: 0.3 }))).arrangeInGrid();
  scene.play(new t.FadeIn(cubes)).play(new t.Rotate(cubes, { runTime: 2 }));`;

const SCRIPTS = [
  ["one dot", 1, scriptOf("scene.add(new t.Dot())")],
  ["a few shapes", 300, FIRST_SCRIPT],
  ["four shapes redrawn, and a trail", 600, scriptOf(REDRAWN)],
  ["100 cubes fading and turning", 180, scriptOf(CUBES)],
  ["2,000 glyphs, held", 600, scriptOf(`${PAGE} scene.add(page(3)).wait(10)`)],
  ["2,000 glyphs, Write", 120, scriptOf(`${PAGE} scene.play(new t.Write(page(3)))`)],
  ["2,000 glyphs, shift", 60, scriptOf(`${PAGE} scene.play(page(3).animate.shift(t.UP))`)],
  ["2,000 glyphs, Transform", 60, scriptOf(`${PAGE} scene.play(new t.Transform(page(3), page(5)))`)],
];

export async function benchBaking() {
  const file = join(OUTPUT, "baking.ts");
  for (const [name, frames, code] of SCRIPTS) {
    writeFileSync(file, code);
    const { said, seconds, megabytes } = fastest(Array.from({ length: ROUNDS }, () => usageOf(["check", file])));
    match(said, new RegExp(`ok .* ${frames} frame`));
    console.log(`baking ${name}: ${frames} frames in ${seconds.toFixed(2)} s and ${megabytes.toFixed(0)} MB.`);
  }
}
