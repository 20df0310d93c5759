// The add-on's compositing, in any Blender. compositing.py builds the scene.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { decodeImage } from "../../src/scene/images/index.ts";
import { mean } from "./light-pictures.ts";

const SCRIPT = fileURLToPath(new URL("compositing.py", import.meta.url));
const COMMAND = fileURLToPath(new URL("../../dist/cli/tabfarm.js", import.meta.url));
/** The mean difference from Cycles, of 255. */
const MAX_DIFFERENCE = 0.6;

export function testCompositing(blender) {
  let folder;
  let errors;
  const run = (program, words) => promisify(execFile)(program, words, { cwd: folder, maxBuffer: 2 ** 26 });
  const step = (name) =>
    run(blender, ["-b", "--factory-startup", "-noaudio", "--python-exit-code", "1", "-P", SCRIPT, "--", name, folder]);

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "tabfarm-compositing-"));
    await step("make");
    await run(process.execPath, [COMMAND, "render", "shot.glb", "-o", "all/f-%04d.exr", "--backend", "cpu"]);
    const copies = { "some/f-0001": 1, "some/f-0002": 2, "late/f-0003": 0, "plain/f-0000": 0 };
    for (const [name, frame] of Object.entries(copies))
      cpSync(join(folder, `all/f-000${frame}.exr`), join(folder, `${name}.exr`));
    await step("composite");
    errors = JSON.parse(readFileSync(join(folder, "errors.json"), "utf8"));
  }, 300_000);

  afterAll(() => rmSync(folder, { recursive: true }));

  async function differenceOf(from, name) {
    const pixelsIn = async (place) => (await decodeImage(readFileSync(join(folder, place, name)))).rgba;
    const [ours, theirs] = await Promise.all([`${from}/composited`, "cycles"].map(pixelsIn));
    expect(ours).toHaveLength(theirs.length);
    return mean(Array.from(ours, (byte, at) => Math.abs(byte - theirs[at])));
  }

  test.each([
    ["all", ["0003.png", "0005.png", "0007.png"]],
    ["some", ["0005.png", "0007.png"]],
  ])("%s of a farm's frames come out of the compositor as Cycles' do", async (from, names) => {
    expect(readdirSync(join(folder, from, "composited")).sort()).toEqual(names);
    for (const name of names) expect(await differenceOf(from, name), name).toBeLessThan(MAX_DIFFERENCE);
  });

  test("a compositor that reads no pass runs too, and here lacks the mist", async () => {
    expect(errors["no pass"]).toBeNull();
    const difference = await differenceOf("plain", "0003.png");
    expect(difference).toBeGreaterThan(4 * MAX_DIFFERENCE);
    expect(difference).toBeLessThan(20);
  });

  test("what cannot be composited is refused by name", () => {
    expect(errors["late/f-0003.exr"]).toContain("the frames go up to 3, but the scene has 3, counted from 0");
    expect(errors["shot.glb"]).toContain("shot.glb is not an EXR file");
    expect(errors["light pass"]).toMatch(/reads the pass Diff\w* ?Ind\w*, which only a full render in Cycles has/);
  });
}
