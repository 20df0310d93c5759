import type { FarmKeys } from "../store/index.ts";
import { Channel } from "./channel.ts";
import type { Cancel } from "./clock.ts";
import type { Coordinator } from "./coordinator.ts";
import { admitVolunteer } from "./handshake.ts";
import type { Volunteer } from "./volunteer.ts";
import { wirePair, type OnWire } from "./wire.ts";

/** Lets in, of those who call, the ones that hold the farm's link. */
export const admitWithLink =
  ({ crew, options: { clock, kernel } }: Coordinator, keys: FarmKeys, onOtherRelease: () => void): OnWire =>
  (wire, fingerprints) => {
    const channel = new Channel(wire, clock);
    const outcomes = { accepted: () => crew.admit(channel), failed: () => {} };
    admitVolunteer({ channel, fingerprints, clock, kernel, ...outcomes }, keys, onOtherRelease);
  };

/** The coordinator's own cores join as one more volunteer. */
export function admitLocal({ crew, options: { clock } }: Coordinator, volunteer: Volunteer): Cancel {
  const [near, far] = wirePair().map((wire) => new Channel(wire, clock));
  crew.admit(near);
  volunteer.serve(far, () => volunteer.stop());
  return () => far.close("Rendering on this machine was switched off.");
}
