import { systemClock as clock } from "../../farm/clock.ts";
import { newFarmCode } from "../../farm/farm-code.ts";
import { Lobby, MOST_AT_DOOR, type LobbyOptions, type Waiter } from "../../farm/lobby.ts";
import type { Meeting } from "../../farm/meeting.ts";
import { doorIdentity } from "../../farm/peer-ids.ts";
import { Switchboard } from "../../farm/peerjs.ts";
import { Kept } from "../shared/kept.ts";

/** Kept by the tab alone: a reload leaves the door open, and closing the tab shuts it. */
const KEPT_CODE = new Kept("farm-code", "tab");

/** The door at which lab PCs ask to be let in. */
export class Reception {
  /** Set while the door is open. */
  farmCode = $state<string>();
  waiting = $state.raw<Waiter[]>([]);
  lobby?: Lobby;
  #switchboard?: Switchboard;

  constructor(readonly farm: Pick<LobbyOptions, "farmName" | "fragment" | "onAdmitted"> & { meeting(): Meeting }) {}

  /** Opens the door if it was open before a reload, or before a move to another signaling server. */
  reopen(): void {
    const kept = KEPT_CODE.get();
    if (kept) this.open(kept);
  }

  open(farmCode = newFarmCode()): void {
    this.close();
    KEPT_CODE.set((this.farmCode = farmCode));
    this.lobby = new Lobby({ ...this.farm, clock, onChange: (waiting) => (this.waiting = waiting) });
    this.#switchboard = new Switchboard({
      meeting: this.farm.meeting(),
      identity: doorIdentity(farmCode),
      clock,
      onWire: this.lobby.answer,
      mostCallers: MOST_AT_DOOR,
    });
  }

  close(): void {
    KEPT_CODE.set(undefined);
    this.lobby?.close();
    this.#switchboard?.close();
    this.farmCode = this.lobby = this.#switchboard = undefined;
  }
}
