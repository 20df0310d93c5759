import type { TileFormat } from "../../../worker/index.ts";
import { systemClock as clock, type Cancel } from "../../farm/clock.ts";
import { Coordinator, type JobChoices, type JobStatus } from "../../farm/coordinator.ts";
import { admitLocal, admitWithLink } from "../../farm/doors.ts";
import { importJob } from "../../farm/job-file.ts";
import { formatFragment, invitationOf, newFarmKeys } from "../../farm/link.ts";
import type { MemberReport } from "../../farm/member.ts";
import type { Standing } from "../../farm/roster.ts";
import { SceneStock } from "../../farm/stock.ts";
import { Volunteer } from "../../farm/volunteer.ts";
import type { Scene } from "../../scene/index.ts";
import { describeStoreFailure, FarmStore, type FarmKeys, type Job } from "../../store/index.ts";
import { Release } from "../offline/release.svelte.ts";
import { Machine, type Processor } from "../shared/machine.ts";
import { threadCount } from "../shared/workers.ts";
import { Downloads } from "./downloads.svelte.ts";
import { Listing } from "./listing.svelte.ts";
import { Preference } from "./preference.svelte.ts";

const LOCK = "tabfarm-coordinator";
const REFRESH_MS = 100;
/** The share of its threads that a machine which renders nothing gives to checks. */
const CHECKING_SHARE = 1 / 4;

/** The coordinator, as state that the page can show. */
export class Farm {
  phase = $state<"starting" | "in another tab" | "open">("starting");
  jobs = $state.raw<JobStatus[]>([]);
  members = $state.raw<MemberReport[]>([]);
  isStrict = $state(false);
  fragment = $state("");
  hasHadCaller = $state(false);
  hasMetOtherRelease = $state(false);
  problem = $state<string>();
  /** The job on show. */
  shownId = $state<string>();

  readonly listing = new Listing();
  readonly release = new Release();
  readonly store = new FarmStore();
  readonly #coordinator = new Coordinator({
    store: this.store,
    clock,
    kernel: KERNEL_VERSION,
    onChange: () => this.#refreshSoon(),
  });
  readonly #stock = new SceneStock({ clock });
  readonly #machine = new Machine();
  readonly #local = new Preference<"on" | "off">("render-here");
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- a cache, filled while the page is drawn
  readonly #downloads = new Map<string, Downloads>();
  #keys?: FarmKeys;
  #localStops: Cancel[] = [];
  #cancelRefresh?: Cancel;

  /** One tab runs the farm, and the next takes over when it closes. The lock also keeps the tab from being frozen. */
  constructor() {
    const open = (): Promise<void> =>
      this.#open().catch((error) => void (this.problem = `The farm cannot open. ${describeStoreFailure(error)}`));
    // Plain http has no locks. Two tabs there can repeat work, but the store stays right.
    if (!isSecureContext) void open();
    else {
      const cancelNotice = clock.after(500, () => (this.phase = "in another tab"));
      void navigator.locks.request(LOCK, () => {
        cancelNotice();
        return open().then(() => new Promise(() => {}));
      });
    }
  }

  get rendersHere(): boolean {
    return this.#local.value !== "off";
  }

  set rendersHere(isOn: boolean) {
    this.#local.value = isOn ? "on" : "off";
    this.#applyLocal();
  }

  downloadsOf(job: Job): Downloads {
    if (!this.#downloads.has(job.id)) this.#downloads.set(job.id, new Downloads(this.store, job));
    return this.#downloads.get(job.id)!;
  }

  submit(name: string, scene: Scene, format: TileFormat, choices: JobChoices): Promise<void> {
    return this.#add(() => this.#coordinator.submit(name, scene, format, choices));
  }

  import(file: Blob): Promise<void> {
    return this.#add(() => importJob(this.#coordinator, file));
  }

  keepOnlyVideo(id: string): Promise<void> {
    return this.#attempt(() => this.#coordinator.keepOnlyVideo(id));
  }

  pause(id: string): Promise<void> {
    return this.#attempt(() => this.#coordinator.pause(id));
  }

  resume(id: string): Promise<void> {
    return this.#attempt(() => this.#coordinator.resume(id));
  }

  remove(id: string): Promise<void> {
    this.#downloads.get(id)?.abort();
    this.#downloads.delete(id);
    if (this.shownId === id) this.shownId = undefined;
    return this.#attempt(() => this.#coordinator.remove(id));
  }

  setStanding(volunteer: string, standing: Standing): Promise<void> {
    return this.#attempt(() => this.#coordinator.crew.setStanding(volunteer, standing));
  }

  setStrict(isStrict: boolean): Promise<void> {
    return this.#attempt(() => this.#coordinator.crew.setStrict(isStrict));
  }

  replaceLink(): Promise<void> {
    return this.#attempt(async () => {
      const keys = this.#keys!;
      const { secret } = newFarmKeys();
      await this.store.replaceKeys({ ...keys, secret });
      // In place, so that a handshake under way needs the new secret too.
      keys.secret = secret;
      this.fragment = formatFragment(invitationOf(keys));
      this.#coordinator.crew.dismissStrangers();
    });
  }

  async #open(): Promise<void> {
    const keys = (this.#keys = await this.store.keys(newFarmKeys()));
    const invitation = invitationOf(keys);
    this.fragment = formatFragment(invitation);
    await this.#attempt(() => this.#coordinator.start());
    if (this.release.takeAcceptance()) {
      for (const { job } of this.jobs) if (job.state === "queued") await this.resume(job.id);
    }
    this.shownId = (this.jobs.find(({ state }) => state === "running") ?? this.jobs.at(-1))?.job.id;
    this.#applyLocal();
    const admit = admitWithLink(this.#coordinator, keys, () => (this.hasMetOtherRelease = true));
    this.listing.open(keys, (wire, fingerprints) => {
      this.hasHadCaller = true;
      admit(wire, fingerprints);
    });
    this.phase = "open";
  }

  #applyLocal(): void {
    for (const stop of this.#localStops) stop();
    const [{ rendersHere }, stops] = [this, (this.#localStops = [] as Cancel[])];
    const admit = (name: string, processor: Processor): void => {
      const volunteer = new Volunteer({ name, stock: this.#stock, ...processor });
      stops.push(admitLocal(this.#coordinator, volunteer, !rendersHere));
    };
    const threads = Math.ceil(threadCount() * (rendersHere ? 1 : CHECKING_SHARE));
    admit("This machine", this.#machine.cpu(threads, rendersHere));
    void this.#machine.gpu.then((gpu) => {
      if (gpu && rendersHere && stops === this.#localStops) admit("This machine", gpu.processor);
    });
  }

  #add(queue: () => Promise<string>): Promise<void> {
    // Asks the browser not to evict the store when the disk runs low.
    if (isSecureContext) void navigator.storage.persist();
    return this.#attempt(async () => (this.shownId = await queue()));
  }

  async #attempt(action: () => Promise<unknown>): Promise<void> {
    this.problem = undefined;
    await action().catch((error) => (this.problem = describeStoreFailure(error)));
    this.#refresh();
  }

  #refreshSoon(): void {
    this.#cancelRefresh ??= clock.after(REFRESH_MS, () => this.#refresh());
  }

  #refresh(): void {
    this.#cancelRefresh?.();
    this.#cancelRefresh = undefined;
    this.jobs = this.#coordinator.jobs;
    const running = this.jobs.find(({ state }) => state === "running")?.job;
    if (running) this.downloadsOf(running).encodeAhead((frame) => this.#coordinator.isSettled(running.id, frame));
    this.members = this.#coordinator.crew.statuses.filter(
      ({ onlyChecks, activity }) => !onlyChecks || activity === "failed",
    );
    this.isStrict = this.#coordinator.roster.isStrict;
  }
}
