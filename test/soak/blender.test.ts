import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { addonZip } from "../../scripts/blender-addon.ts";
import { openFromDisk } from "../../src/platform/node/files/scene-files.ts";
import { flatten } from "../../src/scene/flatten.ts";
import { poseAt } from "../../src/scene/index.ts";
import { testAddOn } from "../support/add-on-suite.ts";
import { exportFromBlender } from "../support/blender.ts";
import { testCompositing } from "../support/compositing-suite.ts";
import { workspace } from "../unit/cli/support.ts";

const peer = (name) => fileURLToPath(new URL(`../../../shared/peers/${name}`, import.meta.url));

describe.each(["blender4", "blender5"])("the add-on in %s", (name) => testAddOn(peer(name)));

describe.each(["blender4", "blender5"])("compositing in %s", (name) => testCompositing(peer(name)));

test("Blender 3's shaders get the values that Blender 5 gives them when it opens the file", async () => {
  const { old_shaders: old } = await exportFromBlender(addonZip(), workspace().cwd, ["old_shaders"]);
  const shadersBy = async (blender) => {
    const { document } = (await openFromDisk([old.blend], { blender, proof: false })).scene;
    return meshesOf(document).map(({ nodes, surface }) => nodes[surface.split(".")[0]]);
  };
  const meshesOf = (document) => flatten(poseAt(document, 0)).meshes.map(({ material }) => material);
  const rounded = (value) => JSON.parse(JSON.stringify(value, (_, part) => (part?.toFixed ? +part.toFixed(4) : part)));
  const [ours, theirs] = rounded(await Promise.all(["blender", peer("blender5")].map(shadersBy)));
  expect(ours).toHaveLength(5);
  expect(theirs).toMatchObject(ours);
});
