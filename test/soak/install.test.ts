// Real installs, from npm's cache alone: `npm ci` in the checkout has filled it.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import lock from "../../package-lock.json";
import { expectRendering, expectServing, expectTypedImport, ROOT, runIn } from "../support/installed.ts";
import { workspace } from "../unit/cli/support.ts";

const SOURCES = {
  async "a tarball"(folder) {
    await runIn(ROOT, "npm", ["pack", "--offline", "--pack-destination", folder]);
    return join(folder, readdirSync(folder)[0]);
  },
  // What is committed, which npm clones and builds.
  "a git URL": () => `git+${pathToFileURL(ROOT)}`,
};

test.each(Object.keys(SOURCES))("installed from %s, it serves, renders and has types", async (name) => {
  const source = await SOURCES[name](workspace().cwd);
  const { cwd, list } = workspace({ "package.json": "{}" });
  // Holds npm to the versions that its cache has.
  const packages = Object.fromEntries(Object.entries(lock.packages).filter(([path, { dev }]) => path && !dev));
  writeFileSync(join(cwd, "package-lock.json"), JSON.stringify({ lockfileVersion: 3, packages }));
  await runIn(cwd, "npm", ["install", "--offline", "--no-audit", "--no-fund", source]);
  expect(list("node_modules")).not.toContain("@ffmpeg");
  await expectServing(cwd);
  await expectRendering(cwd);
  await expectTypedImport(cwd);
});
