// `npm run bench` runs every group; `npm run bench -- whitted path` runs those named. A wrong picture is an error.
import { cpus } from "node:os";
import { benchAgainstCycles } from "./cycles.ts";
import { benchAgainstPovray } from "./povray.ts";
import { cornellBox, fewObjects, manyObjects, mirrorsAndTextures } from "./scenes.ts";

const milliseconds = (seconds) => `${(seconds * 1000).toFixed(0)} ms`;
const verdict = (ratio, target) => (target === undefined ? "" : ratio >= target ? ", met" : ", MISSED");

function report(name, peer, target, { seconds, firstSeconds, peerSeconds, check }) {
  const ratio = peerSeconds / seconds;
  console.log(
    `${name}: ${ratio.toFixed(1)}x ${peer}${target ? ` (target ${target}x${verdict(ratio, target)})` : ""}. ` +
      `${milliseconds(seconds)} against ${milliseconds(peerSeconds)}; first frame ${milliseconds(firstSeconds)}; ${check}.`,
  );
}

const againstPovray = async (name, scene, target?) =>
  report(name, "POV-Ray", target, await benchAgainstPovray(name, scene));

const GROUPS = {
  async whitted() {
    await againstPovray("few-objects", fewObjects(), 10);
    await againstPovray("20-objects", manyObjects(20), 10);
    await againstPovray("mirrors-and-textures", await mirrorsAndTextures(), 10);
  },
  async scaling() {
    for (const count of [100, 1000, 10_000]) await againstPovray(`${count}-objects`, manyObjects(count));
  },
  async path() {
    report("cornell-box", "Cycles", 8, await benchAgainstCycles("cornell-box", cornellBox()));
  },
  async farm() {
    const { benchFarm } = await import("./farm.ts");
    const { localSeconds, farmSeconds, frames } = await benchFarm();
    const percent = (100 * localSeconds) / farmSeconds;
    console.log(
      `farm: ${percent.toFixed(1)}% of two local threads (target 90%${verdict(percent, 90)}). ` +
        `${farmSeconds.toFixed(1)} s against ${localSeconds.toFixed(1)} s for ${frames} identical frames.`,
    );
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = chosen.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) throw new Error(`There is no group "${unknown}". Choose from: ${Object.keys(GROUPS).join(", ")}.`);
console.log(`${cpus().length} ${process.arch} cores, Node ${process.versions.node}. Times are CPU time on one core.`);
for (const name of chosen) await GROUPS[name]();
