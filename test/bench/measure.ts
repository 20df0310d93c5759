import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { encodePng } from "../../src/output/png.ts";
import { Tracer } from "../../worker/index.ts";

export const OUTPUT = fileURLToPath(new URL("../../test-output/bench", import.meta.url));
mkdirSync(OUTPUT, { recursive: true });

/** Each side is timed this often, and its best time counts. */
export const ROUNDS = 3;

/** CPU time of the whole process, so the engine's compiler threads count too. */
async function timed(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return { result, seconds: (user + system) / 1e6 };
}

/** `firstSeconds` includes recording and compiling the kernel; `seconds` is a later frame of the same job. */
export async function timeTabfarm(scene, name) {
  const { width, height } = scene.document.settings;
  const trace = (tracer, frame) => tracer.trace(frame, { x: 0, y: 0, width, height });
  const first = await timed(async () => {
    const tracer = await Tracer.load(scene);
    trace(tracer, 0);
    return tracer;
  });
  const later = [];
  for (let frame = 1; frame <= ROUNDS; frame++) later.push(await timed(() => trace(first.result, frame)));
  const image = { width, height, rgba: later[0].result };
  writeFileSync(join(OUTPUT, `${name}-tabfarm.png`), await encodePng(image));
  return { image, firstSeconds: first.seconds, seconds: Math.min(...later.map(({ seconds }) => seconds)) };
}
