import type { Region } from "../../worker/index.ts";
import { frameCount, type Settings } from "../scene/index.ts";
import { unpackScene } from "./assets.ts";
import type { Channel } from "./channel.ts";
import { messageOf } from "./errors.ts";
import { Grid, MOST_LEASE_CELLS } from "./grid.ts";
import type { WorkerPool } from "./pool.ts";
import {
  MOST_NAME_LENGTH,
  MOST_REASON_LENGTH,
  receive,
  send,
  TO_VOLUNTEER,
  type AssetName,
  type ToVolunteer,
} from "./protocol.ts";
import { LEASES_PER_THREAD } from "./scheduler.ts";

type Lease = Extract<ToVolunteer, { type: "lease" }>;
export type Workers = Pick<WorkerPool, "load" | "traceTile" | "close">;

export interface VolunteerStatus {
  activity: "idle" | "loading" | "working" | "failed";
  jobName?: string;
  problem?: string;
}

export interface TracedLease {
  frame: number;
  region: Region;
  tile: Uint8Array;
  settings: Settings;
}

export interface VolunteerOptions {
  name: string;
  threads: number;
  startWorkers(threads: number): Workers;
  onStatus?(status: VolunteerStatus): void;
  onTile?(traced: TracedLease): void;
}

/** Workers with a scene in them. They outlast a lost connection, so that rejoining the same job costs nothing. */
interface Bench {
  sceneHash: string;
  workers: Workers;
  /** Set once the scene is loaded. */
  settings?: Settings;
  busyThreads: number;
}

/** A job as one connection announced it. */
interface Shift {
  channel: Channel;
  run: number;
  jobName: string;
  waiting: Lease[];
  tracing: Set<number>;
  onPart?: (bytes: Uint8Array) => void;
}

/** Fetches the job's scene, traces the leases that it is given and sends back tiles. */
export class Volunteer {
  #bench?: Bench;
  #shift?: Shift;

  constructor(readonly options: VolunteerOptions) {}

  /** The channel must already be authenticated. */
  serve(channel: Channel, onClosed: (reason: string) => void): void {
    const closed = (reason: string): void => {
      this.#shift = undefined;
      onClosed(reason);
    };
    receive(channel, TO_VOLUNTEER, (message) => this.#hear(channel, message), closed);
    send(channel, { type: "offer", name: this.options.name.slice(0, MOST_NAME_LENGTH), threads: this.options.threads });
  }

  stop(): void {
    this.#shift = undefined;
    this.#bench?.workers.close();
    this.#bench = undefined;
  }

  #hear(channel: Channel, message: ToVolunteer): void {
    const shift = this.#shift;
    if (message.type === "idle") {
      this.stop();
      this.options.onStatus?.({ activity: "idle" });
    } else if (message.type === "job") {
      const next: Shift = { channel, run: message.run, jobName: message.name, waiting: [], tracing: new Set() };
      this.#prepare(next, message.scene).catch((error) => this.#fail(next, error));
    } else if (message.type === "part") {
      if (message.run === shift?.run) shift.onPart?.(message.bytes);
    } else if (shift && message.type === "cancel") {
      shift.waiting = shift.waiting.filter(({ lease }) => lease !== message.lease);
      shift.tracing.delete(message.lease);
    } else if (shift && message.type === "lease") {
      this.#refuseIfUnfit(shift, message);
      shift.waiting.push(message);
      this.#startLeases();
    }
  }

  async #prepare(shift: Shift, manifest: AssetName): Promise<void> {
    const isLoaded = this.#bench?.sceneHash === manifest.hash && this.#bench.settings;
    if (!isLoaded) this.stop();
    this.#shift = shift;
    if (!isLoaded) {
      this.options.onStatus?.({ activity: "loading", jobName: shift.jobName });
      const workers = this.options.startWorkers(this.options.threads);
      const bench: Bench = (this.#bench = { sceneHash: manifest.hash, workers, busyThreads: 0 });
      const scene = await unpackScene(manifest, (hash, offset) => askForPart(shift, hash, offset));
      await workers.load(scene);
      bench.settings = scene.document.settings;
    }
    if (shift !== this.#shift) return;
    this.options.onStatus?.({ activity: "working", jobName: shift.jobName });
    send(shift.channel, { type: "ready", run: shift.run });
  }

  #refuseIfUnfit({ waiting }: Shift, { frame, region }: Lease): void {
    const settings = this.#bench?.settings;
    const isFit =
      settings &&
      frame < frameCount(settings) &&
      region.x + region.width <= settings.width &&
      region.y + region.height <= settings.height &&
      new Grid(region).cells <= MOST_LEASE_CELLS &&
      waiting.length < this.options.threads * LEASES_PER_THREAD;
    if (!isFit) throw new Error("The coordinator asked for work that is not part of the job.");
  }

  #startLeases(): void {
    const shift = this.#shift;
    const bench = this.#bench;
    while (shift && bench && shift.waiting.length > 0 && bench.busyThreads < this.options.threads) {
      this.#trace(shift, bench, shift.waiting.shift()!).catch((error) => {
        if (bench === this.#bench) this.#fail(this.#shift, error);
      });
    }
  }

  async #trace(shift: Shift, bench: Bench, { lease, frame, region }: Lease): Promise<void> {
    shift.tracing.add(lease);
    bench.busyThreads++;
    const { tile, traceMs } = await bench.workers.traceTile(frame, region);
    bench.busyThreads--;
    this.#startLeases();
    if (shift !== this.#shift || !shift.tracing.delete(lease)) return;
    send(shift.channel, { type: "tile", run: shift.run, lease, tile, traceMs });
    this.options.onTile?.({ frame, region, tile, settings: bench.settings! });
  }

  #fail(shift: Shift | undefined, error: unknown): void {
    if (shift !== this.#shift) return;
    this.stop();
    if (!shift) return;
    const problem = messageOf(error).slice(0, MOST_REASON_LENGTH);
    send(shift.channel, { type: "failed", run: shift.run, reason: problem });
    this.options.onStatus?.({ activity: "failed", jobName: shift.jobName, problem });
  }
}

/** One part at a time, so that a slow volunteer ties up little of the coordinator's memory. */
const askForPart = (shift: Shift, hash: string, offset: number): Promise<Uint8Array> =>
  new Promise((resolve) => {
    shift.onPart = resolve;
    send(shift.channel, { type: "want", run: shift.run, hash, offset });
  });
