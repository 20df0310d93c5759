// Other people's .blend files, against Cycles 5's pictures of them.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { BLEND_SCENES, inShared } from "../support/blend-corpus.ts";
import { workspace } from "../unit/cli/support.ts";

test.each(BLEND_SCENES)("$name looks as it does in Cycles", async ({ name, index, width, height }) => {
  const { run, cwd } = workspace();
  const options = `--frames ${index} --size ${width}x${height} --samples 128 --denoise off --backend cpu --proof off`;
  const paths = ["--blender", inShared("peers/blender5"), inShared(`corpus/blend/${name}.blend`)];
  const { status, stderr } = await run(`render -o ours.png ${options}`, paths);
  expect(status, stderr).toBe(0);
  const judge = [inShared("peers/likeness.py"), inShared(`corpus/blend/${name}.png`), "ours.png"];
  const verdict = spawnSync("/usr/bin/python3", judge, { cwd, encoding: "utf8" });
  expect(verdict.status, verdict.stdout + verdict.stderr).toBe(0);
});
