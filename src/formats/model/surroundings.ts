// Decides what lights a model that comes without a scene.
import type { SceneDocument } from "../../scene/index.ts";
import { isPanoramaName } from "../paths.ts";
import { refusal } from "../report.ts";
import { attempt } from "../side-files.ts";
import type { Environment, ImportContext } from "../types.ts";
import type { Surface } from "./survey.ts";
import type { PhysicalInput, PlacedModel } from "./types.ts";

/** Light given off, averaged over the whole surface, below which a model would stay all but black. */
const FAINTEST_GLOW = 0.1;

const isOn = (amount: unknown): boolean => (Array.isArray(amount) ? amount.some(isOn) : amount !== 0);
const emits = ({ emission = 0, emissionStrength = 1 }: PhysicalInput): boolean =>
  isOn(emission) && isOn(emissionStrength);

/** An emission map that is no brighter than white often paints a dial or a label, and is no light to see by. */
function isPainted({ emission, emissionStrength = 1, maps }: PhysicalInput): boolean {
  const levels = [emission, emissionStrength].flat();
  return !!maps?.emission && levels.every((level) => typeof level === "number" && level <= 1);
}

async function meanGlow(surfaces: Surface[], { assets }: ImportContext): Promise<number> {
  let [power, totalArea] = [0, 0];
  for (const { material, area } of surfaces) {
    totalArea += area;
    if (material?.type !== "physical" || !material.maps.emission) continue;
    const summary = await assets.summaryOf(material.maps.emission.file);
    power += area * Math.max(...material.emission) * material.emissionStrength * (summary?.meanLight ?? 0);
  }
  return power / totalArea;
}

async function ownEnvironment(
  model: PlacedModel,
  surfaces: () => Surface[],
  context: ImportContext,
): Promise<Environment> {
  const emitters = Object.values(model.materials).filter(emits);
  if (model.lights.some(({ intensity }) => isOn(intensity)) || !emitters.every(isPainted)) return "black";
  if (emitters.length === 0) return "studio";
  if ((await meanGlow(surfaces(), context)) >= FAINTEST_GLOW) return "black";
  context.report.warn(
    { file: context.file },
    "its emission maps are too faint to light it, so it stands in the studio",
  );
  return "studio";
}

function panorama({ companions, assets, report }: ImportContext): SceneDocument["sky"] | undefined {
  const [given, ...more] = companions.filter(({ name }) => isPanoramaName(name));
  if (!given) return undefined;
  if (more.length > 0) {
    throw refusal({ file: [given, ...more].map(({ name }) => name).join(", ") }, "give one .hdr to surround a model");
  }
  const complain = (cause: string): void => report.fault({ file: given.name }, cause);
  const file = attempt(() => assets.addImage(given.bytes, complain), complain);
  return file ? { type: "image", file, intensity: 1, rotate: 0 } : undefined;
}

export async function surroundings(
  model: PlacedModel,
  surfaces: () => Surface[],
  context: ImportContext,
): Promise<Pick<SceneDocument, "sky" | "backdrop"> & { environment?: Environment }> {
  const sky = context.options.environment ? undefined : panorama(context);
  if (sky) return { sky };
  if (model.shot && !context.options.environment) return { sky: model.shot.sky(), backdrop: model.shot.backdrop };
  const environment = context.options.environment ?? (await ownEnvironment(model, surfaces, context));
  return { sky: environment === "studio" ? { type: "studio", intensity: 1, rotate: 0 } : [0, 0, 0], environment };
}
