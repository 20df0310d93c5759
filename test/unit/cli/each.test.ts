import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { decodeImage } from "../../../src/scene/images/index.ts";
import { BALL_RT, eventsOf, interruptedAt, workspace } from "./support.ts";

const ballOf = (color) => BALL_RT.replace("255,0,0", color);
const CLASS = {
  "class/ann/scene.rt": ballOf("255,0,0"),
  "class/ann/scene.png": "her screenshot",
  "class/bo/scene.rt": `${BALL_RT}xx 1\n`,
  "class/cy.zip": zipSync({ "scene.rt": Buffer.from(ballOf("0,255,0")) }),
  "class/di.zip": "cut short",
  "class/ed/scene.rt": ballOf("0,0,255"),
};
const EACH = "render --each class --size 40x20 --dialect original";

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());

/** Which of red, green and blue is brightest in the middle of each of a sheet's cells. */
async function huesOn(file, count) {
  const { width, rgba } = await decodeImage(file);
  return Array.from({ length: count }, (_, cell) => {
    const at = 4 * ((120 + 260 * Math.floor(cell / 3)) * width + 180 + 340 * (cell % 3));
    const color = [...rgba.subarray(at, at + 3)];
    return color.join() === "58,32,34" ? "failed" : "rgb"[color.indexOf(Math.max(...color))];
  });
}

test("every scene is drawn, past those that fail, and then a sheet and a list of errors", async () => {
  const { run, read, cwd } = workspace(CLASS);
  const outcome = await run(`${EACH} -o out --json`);
  expect(filesUnder(join(cwd, "out")).sort().join(" ")).toBe(
    "ann/scene.png contact-sheet.png cy/scene.png ed/scene.png errors.txt",
  );
  expect(await huesOn(read("out/contact-sheet.png"), 5)).toEqual(["r", "failed", "g", "failed", "b"]);
  expect(`${read("out/errors.txt")}`).toMatch(
    /^bo\/scene\n +class\/bo\/scene.rt:5: "xx"[^]*\ndi\n +class\/di.zip: cannot/,
  );

  const events = eventsOf(outcome).filter(({ type }) => type !== "progress");
  expect(events.slice(0, 5)).toMatchObject([
    { version: 1, type: "scene", scene: "ann/scene", file: "class/ann/scene.rt", index: 0, count: 5 },
    { type: "start", scene: "ann/scene", width: 40, height: 20, frames: 1 },
    { type: "result", scene: "ann/scene", outputs: ["out/ann/scene.png"], resumedShare: 0 },
    { type: "scene", scene: "bo/scene" },
    { type: "error", scene: "bo/scene", faults: [{ file: "class/bo/scene.rt", line: 5 }] },
  ]);
  expect([outcome.status, events.at(-1)]).toMatchObject([1, { type: "summary", failed: ["bo/scene", "di"] }]);
});

test("a submission with no scene is on the sheet and the list, and fails nothing", async () => {
  const { run, read } = workspace({ "c/a.rt": BALL_RT, "c/b.rt.txt": BALL_RT, "c/cy/essay.pdf": "%PDF" });
  const outcome = await run("render --each c --size 40x20 -o c/out --json");
  expect([outcome.status, eventsOf(outcome).at(-1)]).toMatchObject([0, { scenes: 2, skipped: ["cy/essay"] }]);
  expect(`${read("c/out/errors.txt")}`).toMatch(/^cy\/essay\n +c\/cy\/essay.pdf: not a scene/);
  const again = await run("render --each c --size 40x20 -o c/out --json");
  expect(eventsOf(again).at(-1)).toEqual(eventsOf(outcome).at(-1));
  expect(await run("check c")).toMatchObject({ status: 0, stderr: expect.stringContaining("essay.pdf") });
});

test.each([
  ["out", "a.png.stale b.png"],
  ["out/{name}.jpg --turntable --frames 0-1", "a-0000.jpg.stale a-0001.jpg.stale b-0000.jpg b-0001.jpg"],
])("with -o %s, a scene that has broken leaves no picture that passes for new", async (output, names) => {
  const { run, list, cwd } = workspace({ "c/a.rt": BALL_RT, "c/b.rt": BALL_RT, "out/contact-sheet-2.png": "" });
  const line = `render --each c --size 8x8 -o ${output}`;
  await run(line);
  writeFileSync(join(cwd, "c/a.rt"), "sp broken");
  expect((await run(line)).stderr).toMatch(/renamed . older file/);
  expect(list("out").join(" ")).toBe(`${names} contact-sheet-2.png.stale contact-sheet.png errors.txt`);
});

test("a folder's name is never a frame's number", async () => {
  const { run, list } = workspace({ "c/a.rt": BALL_RT, "c/b.rt": BALL_RT });
  await run("render --each c --size 8x8 -o 100%d");
  expect([list(), list("100%d").length]).toEqual([["100%d", "c"], 4]);
});

test("a picture that vanishes before the batch ends is not claimed", async () => {
  const { run, cwd } = workspace({ "c/a.rt": BALL_RT, "c/b.rt": BALL_RT });
  // Deletes the first picture when the second scene is announced.
  const hook = `import { rmSync } from "node:fs";
    const write = process.stderr.write.bind(process.stderr);
    process.stderr.write = (text, ...rest) => (/2\\/2/.test(text) && rmSync("out/a.png"), write(text, ...rest));`;
  writeFileSync(join(cwd, "hook.mjs"), hook);
  const outcome = await run("render --each c --size 8x8 -o out", [], {
    ...process.env,
    NODE_OPTIONS: "--import ./hook.mjs",
  });
  expect(outcome).toMatchObject({ status: 1, stderr: expect.stringMatching(/a.png was deleted or moved/) });
});

test("a pattern names the outputs, and frames get numbers", async () => {
  const { run, list, read } = workspace({ "a.rt": BALL_RT, "a1.rt": ballOf("0,255,0") });
  expect((await run("render --each a.rt a1.rt --size 40x20 --turntable --frames 0-1 -o out/{name}.exr")).status).toBe(
    0,
  );
  expect(list("out").join(" ")).toBe("a-0000.exr a-0001.exr a1-0000.exr a1-0001.exr contact-sheet.png errors.txt");
  expect(await huesOn(read("out/contact-sheet.png"), 2)).toEqual(["r", "g"]);
});

test.skipIf(process.platform === "win32")("after an interruption, only new and edited scenes are drawn", async () => {
  const { run, read, list, cwd } = workspace(CLASS);
  await run(`${EACH} -o out`, [], interruptedAt(/each\.unfinished\/0\./, 2));
  writeFileSync(join(cwd, "class/ann/scene.rt"), ballOf("0,0,255"));
  const results = eventsOf(await run(`${EACH} -o out --json`)).filter(({ type }) => type === "result");
  expect(results.map(({ resumedShare }) => resumedShare)).toEqual([0, 1, 0]);
  expect(await huesOn(read("out/contact-sheet.png"), 3)).toEqual(["b", "failed", "g"]);
  expect(list("out")).not.toContain(".each.unfinished");
});

test.each([
  ["class -o class", "holds scenes, whose files might be replaced"],
  ["class -o all.png", "-o names a folder"],
  ["class/ann/scene.png -o out", "there is no scene in"],
  ["absent -o out --threads 0", "a whole number from 1"],
])("--each %s is refused, as JSON too, and writes nothing", async (line, cause) => {
  const { run, cwd } = workspace(CLASS);
  const outcome = await run(`render --each ${line} --json`);
  const message = expect.stringContaining(cause);
  expect([outcome.status, outcome.stderr, eventsOf(outcome)]).toEqual([
    1,
    message,
    [{ version: 1, type: "error", message }],
  ]);
  expect(filesUnder(cwd).sort()).toEqual(Object.keys(CLASS).sort());
});
