import * as v from "valibot";
import { settings } from "../../../scene/schema/document.ts";
import type { RenderSetup } from "../../model/types.ts";
import type { Extras } from "../extras.ts";
import { cyclesSettings, withCyclesSettings } from "./cycles-settings.ts";

const frameSettings = v.pick(settings, [
  "width",
  "height",
  "fps",
  "exposure",
  "tonemap",
  "transfer",
  "transparent",
  "shutter",
]);

// The add-on's version 1 wrote none of Cycles' own.
const schema = v.strictObject({ ...frameSettings.entries, cycles: v.optional(cyclesSettings) });

export function settingsSetup(extras: Extras): RenderSetup {
  const { cycles, ...frame } = extras.at("settings").parse(schema);
  // Cycles does not order faces that lie in one plane, and shows whichever rounding chooses, in the other's shadow.
  return { settings: cycles ? { ...withCyclesSettings(frame, cycles), depthBias: false, rayOffset: false } : frame };
}
