import { Channel } from "./channel.ts";
import type { Cancel, Clock } from "./clock.ts";
import { greetCoordinator } from "./handshake.ts";
import type { Invitation } from "./link.ts";
import type { Volunteer } from "./volunteer.ts";
import type { OnWire } from "./wire.ts";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

/** Makes one attempt to reach the coordinator, and calls back exactly once. */
export type Dial = (onWire: OnWire, onFailure: (reason: string) => void) => void;

export interface Membership {
  invitation: Invitation;
  /** Trust and blocks belong to this key. */
  privateKey: Uint8Array;
  kernel: string;
  clock: Clock;
  dial: Dial;
  volunteer: Volunteer;
  /** Why the volunteer is not connected, or undefined once it is. */
  onTrouble(this: void, reason: string | undefined): void;
}

/** Joins the farm, and joins again whenever the connection is lost. Cancelling hangs up, which gives back every lease. */
export function stayJoined({ invitation, privateKey, kernel, clock, dial, volunteer, onTrouble }: Membership): Cancel {
  let isWanted = true;
  let retryMs = FIRST_RETRY_MS;
  let undo: Cancel | undefined;
  const failed = (reason: string): void => {
    if (!isWanted) return;
    onTrouble(reason);
    undo = clock.after(retryMs, () => dial(onWire, failed));
    retryMs = Math.min(LONGEST_RETRY_MS, retryMs * 2);
  };
  const onWire: OnWire = (wire, fingerprints) => {
    if (!isWanted) return wire.close();
    const channel = new Channel(wire, clock);
    undo = () => channel.close("The volunteer left.");
    const accepted = (): void => {
      retryMs = FIRST_RETRY_MS;
      onTrouble(undefined);
      volunteer.serve(channel, failed, privateKey);
    };
    greetCoordinator({ channel, fingerprints, clock, kernel, accepted, failed }, invitation, privateKey);
  };
  dial(onWire, failed);
  return () => {
    isWanted = false;
    undo?.();
    volunteer.stop();
  };
}
