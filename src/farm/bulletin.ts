import { every, type Cancel } from "./clock.ts";
import type { Member } from "./member.ts";
import { MOST_NAME_LENGTH, send } from "./protocol.ts";
import type { Run } from "./run.ts";
import { creditIdOf } from "./tally.ts";

const PERIOD_MS = 1000;

/** Tells volunteers whose farm this is, how far the job is, and how much of it is theirs. */
export class Bulletin {
  readonly #members: ReadonlySet<Member>;
  #farmName = "";
  #stopFollowing?: Cancel;

  constructor(members: ReadonlySet<Member>) {
    this.#members = members;
  }

  nameFarm(name: string): void {
    this.#farmName = name.trim().slice(0, MOST_NAME_LENGTH);
    for (const member of this.#members) this.greet(member);
  }

  greet({ channel }: Member): void {
    send(channel, { type: "farm", name: this.#farmName });
  }

  /** The run before gets a last report. */
  follow(run: Run | undefined): void {
    this.#stopFollowing?.();
    this.#stopFollowing = undefined;
    if (!run) return;
    const stopReporting = every(run.options.clock, PERIOD_MS, () => this.#report(run));
    this.#stopFollowing = () => (stopReporting(), this.#report(run));
  }

  #report({ options: { ledger, tally } }: Run): void {
    const done = ledger.progress.share;
    const credits = new Map(tally.credits.map((credit) => [creditIdOf(credit), credit.pixels]));
    const allPixels = [...credits.values()].reduce((sum, pixels) => sum + pixels, 0);
    for (const member of this.#members) {
      const own = (credits.get(creditIdOf(member)) ?? 0) / Math.max(1, allPixels);
      send(member.channel, { type: "progress", done, own });
    }
  }
}
