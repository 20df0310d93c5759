import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { openScene } from "../../../src/formats/index.ts";
import { splitScenes } from "../../../src/formats/splitting.ts";
import { filesOf, ppmOf, RT_HEAD } from "./support.ts";

const RT = `${RT_HEAD}sp 0,0,0 2 255,0,0\n`;
const TEXTURED = `${RT}sp 0,0,0 1 0,0,0 image "t.ppm" ""\n`;
const PPM = ppmOf(1);

const zip = (heap) => zipSync(Object.fromEntries(filesOf(heap).map(({ name, bytes }) => [name, bytes])));
const split = (heap) => splitScenes(filesOf(heap));
const names = async (heap) => (await split(heap)).map(({ name }) => name);

async function outcomes(heap) {
  const opening = (await split(heap)).map(async ({ name, files, sceneFile }) => [
    name,
    await openScene(files, { sceneFile }).then(
      () => "ok",
      ({ message }) => message,
    ),
  ]);
  return Object.fromEntries(await Promise.all(opening));
}

test("scenes are named by their paths below the shared folder, apart even where letter case is ignored", async () => {
  const heap = {
    "c/s10.rt": RT,
    "c/s9.rt": RT,
    "c/ann/a.rt": RT,
    "c/bo/a.rt": RT,
    "c/bo/A.obj": "",
    "c/bo/a (2).rt": RT,
  };
  expect(await names(heap)).toEqual(["ann/a", "bo/a (2)", "bo/A", "bo/a (3)", "s9", "s10"]);
});

test("no name leads out of the output folder", async () => {
  const found = await names({ "a.rt": RT, "z.zip": zip({ "../../../x.rt": RT, "C:\\y?.rt": RT }), "/etc/p.rt": RT });
  expect(found.toSorted()).toEqual(["_/_/x", "_/etc/p", "a", "z/C_/y_"]);
});

test("modules, placed models and stray JSON are not scenes", async () => {
  const heap = {
    "ann/scene.json": '{"camera": {}, "objects": [{"type": "model", "file": "models/Pawn.obj"}]}',
    "ann/models/pawn.obj": "",
    "ann/package.json": "{}",
    "bo/pawn.obj": "",
    "cy/main.ts": 'import { animation } from "tabfarm"; import "./shapes"; export default animation(() => {});',
    "cy/shapes.ts": 'import { Square } from "tabfarm"; export const box = new Square();',
    "cy/helper.ts": "export const one = 1;",
  };
  expect(await names(heap)).toEqual(["ann/scene", "bo/pawn", "cy/main"]);
});

test("work that is not quite a scene is reported, and not passed over", async () => {
  const heap = {
    "a.ts": 'import { Square } from "tabfarm";',
    "b.json": Buffer.from('{"camera": {}}', "utf16le"),
    "c.json": "",
  };
  expect(await outcomes(heap)).toEqual({
    a: expect.stringMatching(/export default/),
    b: expect.stringMatching(/UTF-16/),
    c: expect.stringMatching(/^c.json/),
  });
});

test("one student's texture never stands in for another's", async () => {
  const heap = { "ann/scenes/a.rt": TEXTURED, "ann/textures/t.ppm": PPM, "bo/a.rt": TEXTURED };
  expect(await outcomes(heap)).toEqual({ "ann/scenes/a": "ok", "bo/a": expect.stringMatching(/"t.ppm": is missing/) });
  expect(await outcomes({ ...heap, "t.ppm": PPM })).toMatchObject({ "bo/a": "ok" });
});

test("a model is surrounded by the nearest panorama, and never by a neighbour's", async () => {
  const heap = {
    "a.glb": "",
    "ann/a.glb": "",
    "ann/sky/ann.hdr": "",
    "bo/a.glb": "",
    "cy/cy.hdr": "",
    "bo/x/a.rt": "",
  };
  const panoramas = async (more) =>
    (await split({ ...heap, ...more }))
      .slice(1, 3)
      .map(({ files }) => files.map(({ name }) => name).filter((name) => name.endsWith(".hdr")));
  expect(await panoramas({})).toEqual([["ann/sky/ann.hdr"], []]);
  expect(await panoramas({ "all.hdr": "" })).toEqual([["ann/sky/ann.hdr"], ["all.hdr"]]);
});

test("zips within a zip are opened, and each that fails is a scene that gives the cause", async () => {
  const handedIn = {
    "ann.zip": zip({ "a.rt": TEXTURED, "t.ppm": PPM }),
    "bo.zip": "not a zip",
    "cy.zip": zip({ "main.c": "" }),
    "di.zip": zip({ "deep.zip": zip({ "a.rt": RT }) }),
  };
  expect(await outcomes({ "all.zip": zip(handedIn) })).toEqual({
    "ann/a": "ok",
    bo: "all.zip/bo.zip: cannot be unpacked: it is cut short or damaged",
    cy: "all.zip/cy.zip: there is no scene in this zip",
    "di/deep": expect.stringMatching(/lies within too many zips/),
  });
});
