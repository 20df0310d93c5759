import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { addonZip } from "../../scripts/blender-addon.ts";
import { openScene } from "../../src/formats/index.ts";
import { testAddOn } from "../support/add-on-suite.ts";
import { exportFromBlender } from "../support/blender.ts";
import { workspace } from "../unit/cli/support.ts";

const peer = (name) => fileURLToPath(new URL(`../../../shared/peers/${name}`, import.meta.url));

describe.each(["blender4", "blender5"])("the add-on in %s", (name) => testAddOn(peer(name)));

test("what only Blender 5 has, and Tabfarm does not draw, is listed", async () => {
  const { newest } = await exportFromBlender(addonZip(), workspace().cwd, ["newest"], peer("blender5"));
  const { warnings } = await openScene([{ name: "shot.glb", bytes: readFileSync(newest.path) }]);
  expect(warnings.map((line) => line.replace("shot.glb: in the export, ", ""))).toEqual([
    "Area: its power is read as if Normalize were on",
    'Cube: material "cube": its Diffuse Roughness is ignored',
    'Cube: material "cube": its Thin Wall is ignored',
    "Scene: the view's white balance is ignored",
  ]);
});
