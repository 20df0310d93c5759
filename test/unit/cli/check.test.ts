import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BALL_RT, workspace } from "./support.ts";

const textured = (path) => `${BALL_RT}sp 0,0,0 1 0,0,0 image "${path}" ""\n`;
const PPM = "P3 1 1 255 1 2 3";

test("a scene that fits two dialects passes, with a line that names --dialect", async () => {
  const { run } = workspace({ "a.rt": BALL_RT });
  expect(await run("check a.rt")).toEqual({
    status: 0,
    stdout: "a.rt: ok (1080x540, 1 frame, 1 sample, 1 object, 1 light, original dialect)\n",
    stderr: expect.stringMatching(/^note: a.rt .* --dialect current\n$/),
  });
  expect((await run("check a.rt --dialect current")).stderr).toBe("");
});

test("a fault fails the run, and the other scenes are still checked", async () => {
  const { run } = workspace({ "a.rt": `${BALL_RT}xx 1\n`, "b.rt": BALL_RT });
  expect(await run("check a.rt b.rt --dialect original")).toEqual({
    status: 1,
    stdout: expect.stringMatching(/^b.rt: ok/),
    stderr: 'a.rt:5: "xx" is not a known id\nAdd --lenient to open it anyway.\n',
  });
  expect((await run("check a.rt --lenient")).status).toBe(0);
});

test.each([
  ["beside the scene", "img\\t.ppm", "s/img/t.ppm", ""],
  ["by bare name beside the scene", "C:\\Users\\me\\t.ppm", "s/t.ppm", ""],
  ["outside the scene's folder, if it is named", "../t.ppm", "t.ppm", " t.ppm"],
  ["among the files named", "img/t.ppm", "other/t.ppm", " other/t.ppm"],
])("a texture is found %s", async (_, written, actual, more) => {
  const { run } = workspace({ "s/a.rt": textured(written), [actual]: PPM });
  expect(await run(`check s/a.rt${more}`)).toMatchObject({ status: 0, stderr: "" });
});

test("only a regular file is read as a texture", async () => {
  const { run, cwd } = workspace({ "a.rt": textured("t.ppm") });
  mkdirSync(join(cwd, "t.ppm"));
  expect((await run("check a.rt")).stderr).toMatch(/^a.rt:5: "t.ppm": is a folder/);
});

test("every missing file is named", async () => {
  const { status, stderr } = await workspace().run("check scene.json config.ini");
  expect([status, stderr]).toEqual([1, "scene.json: no such file or folder\nconfig.ini: no such file or folder\n"]);
});

test("each scene of a folder is checked with its own files", async () => {
  const { run } = workspace({ "c/ann/a.rt": textured("t.ppm"), "c/ann/t.ppm": PPM, "c/bo/a.rt": textured("t.ppm") });
  expect(await run("check c")).toEqual({
    status: 1,
    stdout: expect.stringMatching(/^c.ann.a.rt: ok[^\n]*\n$/),
    stderr: expect.stringMatching(/^c.bo.a.rt:5: "t.ppm": is missing/),
  });
});

test("a file that is named is never passed over, however little it looks like a scene", async () => {
  const { run } = workspace({ "a.rt": BALL_RT, "b.json": '{"kamera": {}}' });
  expect(await run("check a.rt b.json --dialect current")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("b.json:1: $.camera: is missing"),
  });
});
