import type { FarmKeys } from "../store/index.ts";
import { Channel } from "./channel.ts";
import type { Cancel } from "./clock.ts";
import type { Coordinator } from "./coordinator.ts";
import { admitVolunteer } from "./handshake.ts";
import type { Processor, Processors } from "./processors.ts";
import { TRUSTED } from "./roster.ts";
import { SceneStock } from "./stock.ts";
import { Volunteer } from "./volunteer.ts";
import { wirePair, type OnWire } from "./wire.ts";

/** The share of its threads that a machine which renders nothing gives to checks. */
const CHECKING_SHARE = 1 / 4;

/** Lets in, of those who call, the ones that hold the farm's link or are approved. */
export const admitWithLink =
  ({ crew, roster, options: { clock, kernel } }: Coordinator, keys: FarmKeys, onOtherRelease: () => void): OnWire =>
  (wire, fingerprints) => {
    const channel = new Channel(wire, clock);
    const outcomes = { accepted: (volunteer: string) => crew.admit(channel, volunteer), failed: () => {} };
    admitVolunteer({ channel, fingerprints, clock, kernel, ...outcomes }, keys, onOtherRelease, roster);
  };

/** The coordinator's own cores join as one more volunteer. Even when they render nothing, they check strangers' tiles. */
export function admitLocal(
  { crew, options: { clock } }: Coordinator,
  volunteer: Volunteer,
  onlyChecks = false,
): Cancel {
  const [near, far] = wirePair().map((wire) => new Channel(wire, clock));
  crew.admit(near, TRUSTED, onlyChecks);
  volunteer.serve(far, () => volunteer.stop());
  return () => far.close("Rendering on this machine was switched off.");
}

/** Brings in the coordinator's cores and, if it renders, its GPU once that is found. */
export function admitMachine(coordinator: Coordinator, machine: Processors, renders: boolean): Cancel {
  const stock = new SceneStock({ clock: coordinator.options.clock, atHand: (scene) => coordinator.strandOf(scene) });
  const admit = (processor: Processor): Cancel =>
    admitLocal(coordinator, new Volunteer({ name: "This machine", stock, ...processor }), !renders);
  const stops = [admit(machine.cpu(Math.ceil(machine.hardware.threads * (renders ? 1 : CHECKING_SHARE)), renders))];
  void machine.gpu.then((gpu) => gpu && renders && stops.length > 0 && stops.push(admit(gpu.processor)));
  return () => stops.splice(0).forEach((stop) => stop());
}
