import { areaOf, isTile } from "../../worker/index.ts";
import { isStorageFull, type FarmStore, type IsSuspect, type Job } from "../store/index.ts";
import type { Shipment } from "./assets.ts";
import { Backpressure } from "./backpressure.ts";
import { Checkers } from "./checkers.ts";
import { every, type Cancel, type Clock } from "./clock.ts";
import { Forecast } from "./forecast.ts";
import { Inspector, type MadeTile } from "./inspector.ts";
import type { Ledger } from "./ledger.ts";
import type { Member } from "./member.ts";
import { frameFinder, numberOf } from "./plan.ts";
import { HELD_PER_THREAD, isSceneRequest, send, type Report, type ToCoordinator } from "./protocol.ts";
import { batchOf, type Roster } from "./roster.ts";
import type { Random } from "./samples.ts";
import { BLURRED_LEASE_MS, Scheduler, type Claim, type Command } from "./scheduler.ts";
import { Seeder } from "./seeder.ts";
import { Speedometer } from "./speedometer.ts";
import type { Tally } from "./tally.ts";

const TICK_MS = 500;
/** How many cancelled leases may still be answered by one volunteer. */
const MOST_CANCELLED = 4096;
const OUT_OF_TURN = "The volunteer spoke out of turn.";

export interface RunOptions {
  job: Job;
  ledger: Ledger;
  tally: Tally;
  shipment: Shipment;
  store: FarmStore;
  clock: Clock;
  roster: Roster;
  random: Random;
  /** What earlier runs stored and did not get to check. */
  unchecked: MadeTile[];
  /** Blocks a volunteer, and resolves once that is stored. */
  convict(volunteer: string): Promise<void>;
  onChange(): void;
  onFinished(): void;
  onStoreFailed(error: unknown): void;
  /** The last volunteer that was to trace the job has failed. */
  onHopeless(reason: string): void;
}

type ReportOf<Type> = Extract<ToCoordinator, { type: Type }>;

/** What a run keeps of each member that it invited. */
interface Guest {
  claims: Claim[];
  /** An honest result can cross its own cancellation. */
  cancelled: Set<number>;
  speedometer: Speedometer;
}

/** One job from when it starts until it ends or is stopped: carries out the scheduler's commands and stores results. */
export class Run {
  readonly forecast = new Forecast();
  /** The frame to show: it changes only once it is complete. */
  frameInView?: number;
  readonly #scheduler: Scheduler<Member>;
  readonly #stopTicking: Cancel;
  readonly #backpressure: Backpressure;
  readonly #endEarlyFreeing: Cancel;
  readonly #guests = new Map<Member, Guest>();
  readonly #checkers: Checkers;
  readonly #inspector: Inspector;
  readonly #seeder: Seeder;
  readonly #frameNumbered: (number: number) => number | undefined;
  #purges = 0;
  #isStopped = false;

  constructor(readonly options: RunOptions) {
    const { job, ledger, tally, clock, store, roster, random, unchecked } = options;
    this.#frameNumbered = frameFinder(job);
    this.#seeder = new Seeder(job.manifest.hash, options.shipment, clock, random);
    const checkers = (this.#checkers = new Checkers(roster, job.format, (error) => this.#storeFailed(error)));
    const verdicts = {
      onChecked: () => this.#review(),
      redo: (tiles: MadeTile[], onGone: () => void) =>
        void this.#reject(tiles).then(onGone, (error) => this.#storeFailed(error)),
      onCaught: (volunteer: string) => void this.#purge(volunteer).catch((error) => this.#storeFailed(error)),
    };
    this.#inspector = new Inspector(
      { job, plan: ledger.plan, store, roster, checkers, clock, random, ...verdicts },
      unchecked,
    );
    this.#scheduler = new Scheduler(
      ledger.grid,
      ledger.missing,
      job.isBlurred ? BLURRED_LEASE_MS : undefined,
      (frame) => ledger.mayOpen(frame),
    );
    this.#backpressure = new Backpressure(ledger);
    this.#endEarlyFreeing = store.allowEarlyFreeing(job.id, (error) => this.#storeFailed(error));
    this.#stopTicking = every(clock, TICK_MS, () => {
      this.forecast.sample(clock.nowMs(), ledger.cellsLeft);
      tally.tick(clock.nowMs());
      for (const [{ status }, { speedometer }] of this.#guests) {
        status.pixelsPerSecond = status.activity === "working" ? speedometer.read(clock.nowMs()) : undefined;
      }
      this.#backpressure.tick(clock.nowMs());
      this.#carryOut(this.#scheduler.tick(clock.nowMs()));
      this.#review();
      options.onChange();
    });
  }

  get leasedFrames(): Set<number> {
    return this.#scheduler.leasedFrames;
  }

  /** Whether a check could yet throw out part of this frame. */
  isUnchecked(frame: number): boolean {
    return this.#purges > 0 || this.#inspector.isUnchecked(frame);
  }

  invite(member: Member): void {
    const { channel, status } = member;
    this.#guests.set(member, { claims: [], cancelled: new Set(), speedometer: new Speedometer() });
    const { job } = this.options;
    Object.assign(status, {
      activity: "loading",
      frame: undefined,
      threadsInUse: undefined,
      problem: undefined,
    });
    send(channel, {
      type: "job",
      run: ++member.briefing,
      name: job.name,
      ...this.#seeder.brief(member),
      format: job.format,
      memory: job.memory,
    });
  }

  dismiss(member: Member): void {
    this.#guests.delete(member);
    this.#seeder.tracker.remove(member);
    this.#checkers.leave(member);
    this.#carryOut(this.#scheduler.leave(member, this.options.clock.nowMs()));
  }

  /** Throws if the volunteer breaks the protocol. */
  hear(member: Member, report: Report): void {
    const { activity } = member.status;
    if (report.run < member.briefing || !this.#guests.has(member)) return;
    if (report.run > member.briefing) throw new Error(OUT_OF_TURN);
    if (isSceneRequest(report)) return this.#seeder.hear(member, report);
    const isInTurn = report.type === "failed" || (activity === "working") === ["tile", "sample"].includes(report.type);
    if (!isInTurn) throw new Error(OUT_OF_TURN);
    switch (report.type) {
      case "holding":
        return this.#noteClaim(member, report);
      case "ready":
        return this.#employ(member, Math.min(report.threads, member.status.threads));
      case "failed":
        Object.assign(member.status, { activity: "failed", problem: report.reason });
        this.dismiss(member);
        if ([...this.#guests.keys()].every(({ onlyChecks }) => onlyChecks)) this.options.onHopeless(report.reason);
        return;
      case "tile":
        return this.#accept(member, report);
      case "sample":
        this.#checkers.hear(member, report);
        return this.#checkers.handOut(this.options.clock.nowMs());
    }
  }

  stop(): void {
    this.#isStopped = true;
    this.#stopTicking();
    this.#endEarlyFreeing();
    this.#checkers.stop();
    void this.options.tally.save();
  }

  #noteClaim(member: Member, { frame: number, region }: ReportOf<"holding">): void {
    const { grid } = this.options.ledger;
    const { claims } = this.#guests.get(member)!;
    if (claims.length >= member.status.threads * HELD_PER_THREAD || !grid.isLeasable(region)) {
      throw new Error("The volunteer claims work that it cannot have been given.");
    }
    // It may be of another job of the same scene.
    const frame = this.#frameNumbered(number);
    if (frame !== undefined) claims.push({ frame, span: grid.spanOf(region) });
  }

  #employ(member: Member, threadsInUse: number): void {
    Object.assign(member.status, { activity: "working", threadsInUse });
    this.#seeder.tracker.noteLoaded(member);
    this.#checkers.join(member);
    if (member.onlyChecks) return;
    const { claims } = this.#guests.get(member)!;
    this.#carryOut(this.#scheduler.join(member, threadsInUse, this.options.clock.nowMs(), claims));
  }

  #accept(member: Member, { lease, tile, traceMs }: ReportOf<"tile">): void {
    const { job, ledger, tally, clock } = this.options;
    const leased = this.#scheduler.leased(member, lease);
    const guest = this.#guests.get(member)!;
    if (guest.cancelled.delete(lease)) return;
    if (!leased) throw new Error("The volunteer sent a tile that nobody asked for.");
    const { frame, region } = leased;
    if (!isTile(tile, region, job.format)) throw new Error("The volunteer sent a damaged tile.");
    this.#carryOut(this.#scheduler.delivered(member, lease, traceMs, clock.nowMs()));
    const { volunteer, tab, address, status } = member;
    const credit = { volunteer, tab, address, name: status.name, pixels: areaOf(region) };
    const giveMore = (): void => {
      if (guest === this.#guests.get(member)) this.#carryOut(this.#scheduler.stored(member, clock.nowMs()));
    };
    const onStored = (): void => {
      if (this.#isStopped) return;
      status.pixels += credit.pixels;
      this.#guests.get(member)?.speedometer.add(credit.pixels);
      if (this.frameInView === undefined || ledger.isDone(this.frameInView)) this.frameInView = frame;
      this.#inspector.whenRoom(member.volunteer, giveMore);
      if (ledger.cellsLeft > 0) return;
      this.#review();
      this.options.onChange();
    };
    const onRefused = (error: unknown): void => {
      tally.takeBack(credit);
      if (this.#isStopped) return;
      if (!isStorageFull(error) || !this.#backpressure.hold(clock.nowMs(), giveMore)) return this.#storeFailed(error);
      // The tile is traced again, since one that waited here could outlast the purge of its maker's work.
      this.#inspector.remove(made);
      this.#carryOut(this.#scheduler.redo([{ frame, span: ledger.grid.spanOf(region) }], clock.nowMs()));
    };
    const made: MadeTile = { frame, region, maker: this.#inspector.makerFor(member.volunteer) };
    const stored = ledger.put(frame, { region, tile, maker: made.maker }, tally.add(clock.nowMs(), credit));
    this.#inspector.add(made);
    stored.then(onStored, onRefused);
    made.stored = stored.catch(() => {});
  }

  /** Starts the checks that are due, or ends the job if all is stored and checked. */
  #review(): void {
    if (this.#isStopped) return;
    const { ledger, clock } = this.options;
    if (ledger.cellsLeft === 0 && this.#inspector.isClear && this.#purges === 0) return this.options.onFinished();
    // The encoder takes only checked frames, so checks must not wait for tiles that wait for the encoder.
    const expectsTiles = ledger.cellsLeft > 0 && !this.#backpressure.isHolding;
    this.#inspector.startChecks(new Set(expectsTiles ? this.#scheduler.busy.map(({ volunteer }) => volunteer) : []));
    this.#checkers.handOut(clock.nowMs());
  }

  /** The verdict is stored first, so that a crash halfway is made good when the job next begins. */
  async #purge(volunteer: string): Promise<void> {
    this.#purges++;
    this.options.tally.strikeOff(volunteer);
    await this.options.convict(volunteer);
    if (this.#isStopped) return;
    await this.options.roster.purge((isSuspect) => this.#redo(isSuspect));
    this.#purges--;
  }

  async #reject(tiles: MadeTile[]): Promise<void> {
    const makers = new Set(tiles.map(({ maker }) => maker));
    await Promise.all(tiles.map(({ stored }) => stored ?? Promise.resolve()));
    await this.options.roster.deletions.run(async () => {
      if (this.#isStopped) return;
      for (const { maker, region } of tiles) {
        const { volunteer, jobId } = batchOf(maker);
        if (jobId === this.options.job.id) this.options.tally.takeBack({ volunteer, pixels: areaOf(region) });
      }
      await this.#redo((maker) => makers.has(maker));
    });
  }

  async #redo(isSuspect: IsSuspect): Promise<void> {
    const lost = await this.options.ledger.drop(isSuspect);
    if (!this.#isStopped) this.#carryOut(this.#scheduler.redo(lost, this.options.clock.nowMs()));
  }

  #storeFailed(error: unknown): void {
    if (!this.#isStopped) this.options.onStoreFailed(error);
  }

  #carryOut(commands: Command<Member>[]): void {
    for (const { to, ...command } of commands) {
      if (command.type === "lease") to.status.frame = command.frame = numberOf(this.options.job, command.frame);
      else this.#noteCancelled(to, command.lease);
      send(to.channel, command);
    }
  }

  #noteCancelled(member: Member, lease: number): void {
    const { cancelled } = this.#guests.get(member)!;
    if (cancelled.add(lease).size > MOST_CANCELLED) cancelled.delete(cancelled.values().next().value!);
  }
}
