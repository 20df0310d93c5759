import type { Scene } from "../scene/index.ts";
import type { Channel } from "./channel.ts";
import type { ChunkCache } from "./chunk-cache.ts";
import type { Strand } from "./chunks.ts";
import type { Cancel, Clock } from "./clock.ts";
import { Download, FEW_CHUNKS } from "./download.ts";
import { Holding } from "./holding.ts";
import { Line } from "./line.ts";
import type { Briefing, SceneReply } from "./protocol.ts";
import type { Random } from "./samples.ts";
import type { DialPeer } from "./sources.ts";
import { Uploads } from "./uploads.ts";
import type { OnWire } from "./wire.ts";

/** With more chunks than this waiting to be passed on, a page leaves those that nobody has yet to others. */
const MOST_BACKLOG = 2;

export interface StockOptions {
  clock: Clock;
  cache?: ChunkCache;
  /** Where other volunteers can call this page, and how it calls them. Without it all comes from the coordinator. */
  peers?: { address: string; dial: DialPeer };
  /** On the coordinator's own machine, the scene with this hash needs no sending. */
  atHand?(this: void, scene: string): Strand | undefined;
  random?: Random;
}

/** One volunteer's claim on a scene. */
export interface Order {
  scene: Promise<Scene>;
  /** Throws if the coordinator breaks the protocol. */
  hear(reply: SceneReply): void;
  /** The connection is lost. What has come is kept for the next. */
  hangUp(): void;
  release(): void;
}

/** One scene, for as long as a volunteer of this page has a claim on it. */
interface Item {
  holding: Holding;
  scene: Promise<Scene>;
  /** The download uses the oldest. */
  lines: Line[];
  orders: Set<Order>;
  download?: Download;
}

/** A page's scenes. It makes one stock for all its volunteers, so each scene is fetched, held and passed on once. */
export class SceneStock {
  readonly #items = new Map<string, Item>();
  readonly #uploads: Uploads;

  constructor(readonly options: StockOptions) {
    this.#uploads = new Uploads(options.clock);
  }

  /** Takes another volunteer's call. */
  readonly answer: OnWire = (wire, fingerprints) => this.#uploads.answer(wire, fingerprints);

  /** `privateKey` is the one that the coordinator knows this channel by. */
  order(channel: Channel, job: Briefing, threads: number, privateKey?: Uint8Array): Order {
    const item = this.#items.get(job.scene) ?? this.#begin(job, threads);
    const line = new Line(channel, privateKey, item.holding, job, this.options.clock);
    const close = this.#open(item, line);
    const order: Order = {
      scene: item.scene,
      hear(reply) {
        if (reply.type === "echoed") line.throttle.hearEcho();
        else if (item.download) item.download.hear(line, reply);
        else throw new Error("The coordinator sent a chunk that nobody asked for.");
      },
      hangUp: close,
      release: () => {
        close();
        if (!item.orders.delete(order) || item.orders.size > 0) return;
        item.download?.stop();
        this.#items.delete(job.scene);
      },
    };
    item.orders.add(order);
    return order;
  }

  #open(item: Item, line: Line): Cancel {
    const stopServing = this.#uploads.serve(line);
    item.lines.push(line);
    item.download?.useLine(item.lines[0]);
    return () => {
      stopServing();
      item.lines = item.lines.filter((other) => other !== line);
      item.download?.useLine(item.lines[0]);
    };
  }

  #begin(job: Briefing, threads: number): Item {
    const begun = { holding: new Holding(job), lines: [], orders: new Set<Order>() };
    const item = Object.assign(begun, { scene: this.#fetch(begun, threads) });
    this.#items.set(job.scene, item);
    return item;
  }

  /** Never settles if all claims are released first. */
  async #fetch(item: Omit<Item, "scene">, threads: number): Promise<Scene> {
    const { clock, cache, peers, atHand, random = Math.random } = this.options;
    const { holding } = item;
    const isSmall = holding.chunks.length <= FEW_CHUNKS;
    const isWanted = (): boolean => this.#items.get(holding.hash) === item;
    const copy = atHand?.(holding.hash);
    await (copy ? holding.addFrom(copy) : isSmall ? undefined : cache?.attach(holding, isWanted));
    if (!holding.isComplete) {
      await new Promise<void>((resolve, onDamaged) => {
        if (!isWanted()) return;
        holding.onGain.add(() => holding.isComplete && resolve());
        const canPassOn = (): boolean => this.#uploads.backlog <= MOST_BACKLOG;
        const dial = isSmall ? undefined : peers?.dial;
        item.download = new Download({ holding, clock, random, threads, dial, canPassOn, onDamaged });
        item.download.useLine(item.lines[0]);
      }).finally(() => item.download?.stop());
    }
    return holding.assemble();
  }
}
