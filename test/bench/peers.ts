// The groups that set the tracer beside POV-Ray and Cycles.
import { ANALYTIC_SCENES, marbles } from "./analytic-scenes.ts";
import { benchEqualError } from "./equal-error.ts";
import { MODEL_SETTINGS, openModel, stagedModel, TUNED_MODELS, UNTUNED_MODELS } from "./models.ts";
import { benchAgainstPovray } from "./povray.ts";
import { atLeast, each, hasCorpusFor, milliseconds } from "./report.ts";
import { cornellBox, fewObjects, manyObjects, mirrorsAndTextures } from "./scenes.ts";
import { CORPUS_SCENES, corpusScene, TUNED_SCENES, WRITTEN_SCENES } from "./whitted-scenes.ts";

/** Of 255, between the two pictures' regions. Only plain surfaces follow the same formula in both programs. */
const MOST_DIFFERENCE = { plain: 1.5, principled: 10 };

function summarize(what, ratios, medianTarget, worstTarget) {
  const sorted = ratios.toSorted((a, b) => a - b);
  const median = (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
  console.log(
    `${what}, ${sorted.length} untuned scenes: median ${median.toFixed(1)}x ${atLeast(median, medianTarget, "x")}, ` +
      `worst ${sorted[0].toFixed(1)}x ${atLeast(sorted[0], worstTarget, "x")}.`,
  );
}

async function againstPovray(name, scene) {
  const { seconds, firstSeconds, peerSeconds, check } = await benchAgainstPovray(name, await scene);
  console.log(
    `${name}: ${(peerSeconds / seconds).toFixed(1)}x POV-Ray. ${milliseconds(seconds)} against ` +
      `${milliseconds(peerSeconds)}; first frame ${milliseconds(firstSeconds)}; ${check}.`,
  );
  return peerSeconds / seconds;
}

export async function benchWhitted() {
  const names = [...Object.keys(WRITTEN_SCENES), ...(hasCorpusFor("miniRT scenes") ? CORPUS_SCENES : [])];
  const ratios = await each(names, (name) => againstPovray(name, WRITTEN_SCENES[name]?.() ?? corpusScene(name)));
  summarize("Whitted", ratios, 15, 8);
}

export async function benchScaling() {
  await againstPovray("few-objects", fewObjects());
  await againstPovray("mirrors-and-textures", mirrorsAndTextures());
  for (const [name, make] of Object.entries(TUNED_SCENES)) await againstPovray(name, make());
  for (const count of [20, 100, 1000, 10_000]) await againstPovray(`${count}-objects`, manyObjects(count));
}

function againstCycles(name, scene) {
  const { document } = scene;
  return benchEqualError(name, scene, { document, settings: document.settings }, MOST_DIFFERENCE.plain);
}

export async function benchAnalytic() {
  await againstCycles("cornell-box", cornellBox());
  await againstCycles("marbles", marbles());
  const ratios = await each(Object.keys(ANALYTIC_SCENES), (name) => againstCycles(name, ANALYTIC_SCENES[name]()));
  summarize("Analytic path tracing", ratios, 12, 12);
}

async function benchModel(name) {
  const model = await stagedModel(name);
  const bound = MOST_DIFFERENCE[name === "room" ? "plain" : "principled"];
  return benchEqualError(name, await openModel(model), { model, settings: MODEL_SETTINGS }, bound);
}

export async function benchModels() {
  if (!hasCorpusFor("gltf")) return;
  await each(TUNED_MODELS, benchModel);
  summarize("glTF", await each(UNTUNED_MODELS, benchModel), 3, 2);
}
