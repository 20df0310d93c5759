import { Bulletin } from "./bulletin.ts";
import type { Channel } from "./channel.ts";
import type { Member, MemberReport } from "./member.ts";
import { isSceneRequest, receive, send, TO_COORDINATOR, type ToCoordinator } from "./protocol.ts";
import { gpuOf, isGpu, ownerOf, TRUSTED, type Roster, type Standing } from "./roster.ts";
import type { Run } from "./run.ts";

const MOST_CAUGHT_SHOWN = 20;
export const NO_GPU = {
  exact: "The job is exact, so only CPUs trace it.",
  caught: "This GPU does not draw this scene as the CPU does. Its work is done again.",
  strict: "Under strict checking, only approved volunteers' GPUs are used.",
};

/** The connected volunteers, who stay from one job to the next. */
export class Crew {
  readonly #members = new Set<Member>();
  readonly bulletin = new Bulletin(this.#members);
  /** Every admitted channel, whether or not it has made its offer. */
  readonly #callers = new Map<Channel, string>();
  #caught: Member[] = [];
  #run?: Run;
  #admitted = 0;

  constructor(
    readonly roster: Roster,
    readonly onChange: () => void,
  ) {}

  /** Those connected, and those lately caught. */
  get statuses(): MemberReport[] {
    return [...new Set([...this.#members, ...this.#caught])].map(({ status, volunteer, tab, onlyChecks }) => ({
      ...status,
      pixels: this.roster.standingOf(volunteer) === "caught" ? 0 : status.pixels,
      volunteer,
      tab,
      onlyChecks,
      standing: this.roster.standingOf(volunteer),
      passes: this.roster.passesOf(volunteer),
    }));
  }

  /** Takes effect at once, and is stored when the promise resolves. */
  setStanding(volunteer: string, standing: Standing): Promise<void> {
    if (volunteer === TRUSTED) throw new Error("The coordinator's own cores are always approved.");
    // A GPU is nobody's owner, so it stays connected for the next job.
    const members = [...this.#members].filter((member) => ownerOf(member.volunteer) === volunteer);
    const saved = this.roster.setStanding(volunteer, standing, members.at(0)?.status.name);
    const liars = standing === "caught" ? members.filter((member) => !isGpu(member.volunteer)) : [];
    this.#caught = [...this.#caught, ...liars].slice(-MOST_CAUGHT_SHOWN);
    if (this.roster.isBlocked(volunteer)) for (const { channel } of members) channel.close("The volunteer is blocked.");
    this.#reviewGpus();
    return saved;
  }

  setStrict(isStrict: boolean): Promise<void> {
    const saved = this.roster.setStrict(isStrict);
    this.#reviewGpus();
    return saved;
  }

  /** Finds out how each member is connected, which can change. */
  async surveyRoutes(): Promise<void> {
    for (const { channel, status } of [...this.#members]) {
      // It fails on a connection that has just closed.
      status.route = (await channel.route().catch(() => undefined)) ?? status.route;
    }
    this.onChange();
  }

  /** Hangs up on all who are not approved. */
  dismissStrangers(): void {
    for (const [channel, volunteer] of this.#callers) {
      if (this.roster.standingOf(volunteer) !== "approved") channel.close("The link was replaced.");
    }
  }

  /** The channel must already be authenticated. */
  admit(channel: Channel, volunteer: string, onlyChecks = false): void {
    this.#callers.set(channel, volunteer);
    let member: Member | undefined;
    const hear = (message: ToCoordinator): void => {
      if (this.roster.isBlocked(volunteer)) throw new Error("The volunteer is blocked.");
      if (message.type === "offer" && !member) member = this.#enrol({ channel, volunteer, onlyChecks }, message);
      else if (message.type === "offer" || !member)
        throw new Error("A volunteer must make one offer, before all else.");
      else if (message.type === "rename") member.status.name = message.name;
      else if (message.type === "amend") this.#amend(member, message);
      else this.#run?.hear(member, message);
      // The run tells of its progress at each tick. Drawing the page for each tile would take time from tracing.
      if (message.type !== "tile" && message.type !== "sample" && !isSceneRequest(message)) this.onChange();
    };
    receive(channel, TO_COORDINATOR, hear, () => {
      this.#callers.delete(channel);
      if (!member) return;
      this.#members.delete(member);
      this.#run?.dismiss(member);
      this.onChange();
    });
  }

  workOn(run: Run | undefined): void {
    this.#run = run;
    this.bulletin.follow(run);
    if (run) for (const { status } of this.#members) status.pixels = 0;
    for (const member of this.#members) this.#brief(member);
  }

  #enrol(
    caller: Omit<Member, "tab" | "status" | "briefing">,
    { name, threads, address, onGpu, isPaused }: Extract<ToCoordinator, { type: "offer" }>,
  ): Member {
    const volunteer = onGpu ? gpuOf(caller.volunteer) : caller.volunteer;
    const member: Member = {
      ...caller,
      volunteer,
      tab: this.#tabFor(volunteer, address),
      address,
      briefing: -1,
      status: { id: this.#admitted++, name, threads, activity: isPaused ? "paused" : "idle", pixels: 0 },
    };
    this.#members.add(member);
    this.bulletin.greet(member);
    this.#brief(member);
    return member;
  }

  /**
   * A page keeps its address until it reloads, so one that only reconnects gets the number that it had. Any other takes
   * the lowest that is free, which after a reload is its own again.
   */
  #tabFor(volunteer: string, address?: string): number {
    const connected = [...this.#members].filter((member) => member.volunteer === volunteer);
    const lingering = connected.find((member) => member.address === address);
    if (lingering) return lingering.tab;
    const isFree = (tab: number): boolean => connected.every((member) => member.tab !== tab);
    const credits = this.#run?.options.tally.credits ?? [];
    const earlier = credits.find((credit) => credit.volunteer === volunteer && credit.address === address);
    if (earlier && isFree(earlier.tab)) return earlier.tab;
    let tab = 1;
    while (!isFree(tab)) tab++;
    return tab;
  }

  #amend(member: Member, { threads, isPaused }: Extract<ToCoordinator, { type: "amend" }>): void {
    this.#run?.dismiss(member);
    const activity = isPaused ? "paused" : "idle";
    Object.assign(member.status, { threads, activity, frame: undefined, threadsInUse: undefined, problem: undefined });
    this.#brief(member);
  }

  #brief(member: Member): void {
    if (member.status.activity === "paused") return;
    const problem = this.#whyNot(member);
    if (this.#run && !problem) return this.#run.invite(member);
    Object.assign(member.status, { activity: "idle", frame: undefined, threadsInUse: undefined, problem });
    send(member.channel, { type: "idle", reason: problem });
  }

  /** Why a GPU has no part in the running job. */
  #whyNot({ volunteer }: Member): string | undefined {
    if (!this.#run || !isGpu(volunteer)) return undefined;
    if (this.#run.options.job.isExact) return NO_GPU.exact;
    if (this.roster.isBlocked(volunteer)) return NO_GPU.caught;
    return this.roster.isStrict && this.roster.standingOf(ownerOf(volunteer)) !== "approved"
      ? NO_GPU.strict
      : undefined;
  }

  #reviewGpus(): void {
    for (const member of this.#members) {
      const { activity, problem } = member.status;
      if (this.#whyNot(member) === (activity === "idle" ? problem : undefined)) continue;
      this.#run?.dismiss(member);
      this.#brief(member);
    }
    this.onChange();
  }
}
