import { areaOf, wholeOf, type Region } from "../../worker/index.ts";
import { dropFrames, dropWork, type IsSuspect } from "./drop.ts";
import { folderOf, frameFolder, parseSegmentKey, parseTileKey, poseFolder } from "./keys.ts";
import { keepingIn, segmentKey, tileEntry, tileKey, tilesIn } from "./keys.ts";
import { neededPoses, unneeded, type JobRecords } from "./needs.ts";
import type { FarmKeys, Job, Plan, Segment, StoredTile, TallyRecord } from "./records.ts";
import { indexedDbShelf, type Shelf } from "./shelf.ts";
import { WorkQueue } from "./work-queue.ts";

export { keepingIn, poseFolder };
export type { FarmKeys, IsSuspect, Job, Plan, Segment, Shelf, StoredTile, TallyRecord };

/** The number is the version of the keys and records. */
const DATABASE = "tabfarm-3";

const isStorageFull = (error: unknown): boolean => error instanceof Error && error.name === "QuotaExceededError";

export const STORAGE_FULL =
  "The browser's storage is full. What was stored is safe: delete an old job or free some disk space, then try again.";

export function describeStoreFailure(error: unknown): string {
  if (!(error instanceof Error)) return "The browser's storage failed.";
  return isStorageFull(error) ? STORAGE_FULL : error.message || error.name;
}

/** Everything that a coordinator keeps. */
export class FarmStore {
  /** How often work has been dropped. */
  drops = 0;
  readonly #shelf: Shelf;
  readonly #tileWrites = new Set<Promise<void>>();
  readonly #framesEncoded = new Map<string, number>();
  /** Changes of several steps take turns, so that compacting cannot bring back what was just dropped. */
  readonly #changes = new WorkQueue();

  constructor(shelf = indexedDbShelf(DATABASE)) {
    this.#shelf = shelf;
  }

  /** The farm's keys, which are `fresh` if it had none. */
  async keys(fresh: FarmKeys): Promise<FarmKeys> {
    // Read first, since a full store refuses even a write that changes nothing.
    if (!(await this.#shelf.get("farm"))) await this.#shelf.writeOnce("farm", fresh);
    return this.#need("farm");
  }

  replaceKeys(keys: FarmKeys): Promise<void> {
    return this.#shelf.write([["farm", keys]]);
  }

  /** Something about the farm that outlives its jobs. */
  note<Value>(name: string): Promise<Value | undefined> {
    return this.#shelf.get(`note/${name}`);
  }

  putNote(name: string, value: unknown): Promise<void> {
    return this.#shelf.write([[`note/${name}`, value]]);
  }

  /** Oldest first. */
  async jobs(): Promise<Job[]> {
    const jobs = await Promise.all((await this.#shelf.keys("job/")).map((key) => this.#shelf.get<Job>(key)));
    return jobs.filter((job) => job !== undefined).sort((a, b) => a.createdMs - b.createdMs);
  }

  addJob(job: Job, plan: Plan, assets: ReadonlyMap<string, Uint8Array>): Promise<void> {
    const files = [...assets].map(([hash, bytes]): [string, unknown] => [`asset/${hash}`, bytes]);
    return this.#shelf.write([[`job/${job.id}`, job], [`plan/${job.id}`, plan], ...files]);
  }

  async updateJob(job: Job): Promise<void> {
    if (await this.#shelf.get(`job/${job.id}`)) await this.#shelf.write([[`job/${job.id}`, job]]);
  }

  /** Gives a job a new plan, and deletes its video, its tally and the frames that no other job needs. */
  async restartJob(job: Job, plan: Plan): Promise<void> {
    await this.#drop(async () => {
      await this.#shelf.delete([`tally/${job.id}`, ...(await this.#shelf.keys(`segment/${job.id}/`))]);
      await this.addJob(job, plan, new Map());
    });
    await this.#sweep();
  }

  plan(jobId: string): Promise<Plan> {
    return this.#need(`plan/${jobId}`);
  }

  tally(jobId: string): Promise<TallyRecord | undefined> {
    return this.#shelf.get(`tally/${jobId}`);
  }

  putTally(jobId: string, tally: TallyRecord): Promise<void> {
    return this.#shelf.write([[`tally/${jobId}`, tally]]);
  }

  /** What the job's scene was opened from, in whatever form its opener gave it. */
  source<Source extends object>(jobId: string): Promise<Source | undefined> {
    return this.#shelf.get(`source/${jobId}`);
  }

  putSource(jobId: string, source: object): Promise<void> {
    return this.#shelf.write([[`source/${jobId}`, source]]);
  }

  /** By hash. */
  async assets({ assets }: Job): Promise<Map<string, Uint8Array>> {
    const contents = await Promise.all(assets.map((hash) => this.#need<Uint8Array>(`asset/${hash}`)));
    return new Map(assets.map((hash, at) => [hash, contents[at]]));
  }

  /** A tile that fills its frame is stored as a finished frame. */
  putTiles(job: Job, plan: Plan, frame: number, tiles: StoredTile[]): Promise<void> {
    const entries = tiles.map(({ region, tile, maker }): [string, unknown] => {
      const [key, bytes] = tileEntry(frameFolder(plan, frame), { region, tile, maker });
      return [key, areaOf(region) < areaOf(job) ? bytes : [{ region, tile: bytes, maker }]];
    });
    const write = this.#shelf.write(entries);
    this.#tileWrites.add(write);
    return write.finally(() => this.#tileWrites.delete(write));
  }

  /** What is stored of each pose, from keys alone. A pose that the job no longer needs counts as whole. */
  storedRegions(job: Job): Promise<{ plan: Plan; regionsOf: (pose: string) => Region[] }> {
    return this.#changes.run(async () => {
      const records = await this.#recordsOf(job);
      const { plan } = records;
      const needed = neededPoses(records);
      const regions = new Map<string, Region[]>();
      for (const key of await this.#shelf.keys(plan.kept ? "tile/" : `tile/${plan.still}/`)) {
        const [folder, { region }] = [folderOf(key), parseTileKey(key)];
        if (!regions.get(folder)?.push(region)) regions.set(folder, [region]);
      }
      const regionsOf = (pose: string): Region[] =>
        needed.has(pose) ? (regions.get(poseFolder(plan, pose)) ?? []) : [wholeOf(job)];
      return { plan, regionsOf };
    });
  }

  /** `isWanted` saves reading a record, so a compacted frame comes whole or not at all. */
  async tiles(plan: Plan, frame: number, isWanted: (region: Region) => boolean = () => true): Promise<StoredTile[]> {
    const keys = (await this.#shelf.keys(frameFolder(plan, frame))).filter((key) => isWanted(parseTileKey(key).region));
    const values = await Promise.all(keys.map((key) => this.#shelf.get<Uint8Array | StoredTile[]>(key)));
    // The frame was compacted in between.
    if (values.includes(undefined)) return this.tiles(plan, frame, isWanted);
    return keys.flatMap((key, at) => tilesIn(key, values[at]!));
  }

  async posesMadeBy({ still }: Plan, isWanted: IsSuspect): Promise<Set<string>> {
    const keys = await this.#shelf.keys(`tile/${still}/`);
    return new Set(keys.filter((key) => parseTileKey(key).makers.some(isWanted)).map((key) => key.split("/")[2]));
  }

  /** Turns a frame's tiles into one record, if `isWhole` finds that they cover it. Their bytes stay as they are. */
  compact(job: Job, plan: Plan, frame: number, isWhole: (regions: Region[]) => boolean): Promise<void> {
    return this.#changes.run(async () => {
      const folder = frameFolder(plan, frame);
      const keys = await this.#shelf.keys(folder);
      if (keys.length < 2) return;
      // A compaction that was cut short leaves each tile twice.
      const distinct = new Map((await this.tiles(plan, frame)).map((tile) => [tileKey("", tile.region, []), tile]));
      const tiles = [...distinct.values()];
      if (!isWhole(tiles.map(({ region }) => region))) return;
      const whole = tileKey(folder, wholeOf(job), [...new Set(tiles.map(({ maker }) => maker))].sort());
      await this.#shelf.write([[whole, tiles]]);
      await this.#shelf.delete(keys.filter((key) => key !== whole));
    });
  }

  /** Deletes what suspects made, in every job, and queues finished jobs that lose by it. Gives what went, by folder. */
  dropWork(isSuspect: IsSuspect): Promise<Map<string, Region[]>> {
    return this.#drop((jobs) => dropWork(this.#shelf, jobs, isSuspect));
  }

  /** Deletes frames, so that they are traced again, and queues finished jobs that lose by it. */
  dropFrames(jobId: string, frames: number[]): Promise<void> {
    return this.#drop((jobs) => dropFrames(this.#shelf, jobs, jobId, frames));
  }

  /** In order. */
  async segments(jobId: string): Promise<Segment[]> {
    const segments = (await this.#shelf.keys(`segment/${jobId}/`)).map(parseSegmentKey);
    segments.sort((a, b) => a.start - b.start);
    const firstGap = segments.reduce((reached, { start, end }) => (start <= reached ? end : reached), 0);
    this.#framesEncoded.set(jobId, firstGap);
    return segments;
  }

  /** How many frames from the first on were in segments when those were last listed. */
  framesEncoded(jobId: string): number {
    return this.#framesEncoded.get(jobId) ?? 0;
  }

  segmentVideo(jobId: string, segment: Segment): Promise<Blob> {
    return this.#need(segmentKey(jobId, segment));
  }

  /** `drops` is the count from before its frames were read. If work was dropped since, it is not stored. */
  async putSegment(jobId: string, segment: Segment, video: Blob, drops = this.drops): Promise<void> {
    const job = await this.#changes.run(async () => {
      const job = await this.#shelf.get<Job>(`job/${jobId}`);
      if (!job || drops !== this.drops) return job;
      const key = segmentKey(jobId, segment);
      const replaced = (await this.#shelf.keys(`segment/${jobId}/${segment.start},`)).filter((old) => old !== key);
      await this.#shelf.write([[key, video]]);
      if (replaced.length > 0) await this.#shelf.delete(replaced);
      return job;
    });
    if (job?.keepsOnlyVideo) await this.#sweep();
  }

  /** From now on the job keeps no frame that is in a segment. They go first, since the store may be full. */
  async keepOnlyVideo(job: Job): Promise<void> {
    const changed = { ...job, keepsOnlyVideo: true };
    await this.#sweep((each) => [each.id === job.id ? changed : each]);
    await this.updateJob(changed);
  }

  /** Deletes jobs, and with them everything that no other job needs. */
  deleteJobs(jobIds: string[]): Promise<void> {
    return this.#sweep((job) => (jobIds.includes(job.id) ? [] : [job]));
  }

  /** Deletes what no job needs, were each job what `asIf` makes of it. */
  #sweep(asIf = (job: Job): Job[] => [job]): Promise<void> {
    return this.#changes.run(async () => {
      // Listed before the jobs are, so that whatever is added meanwhile is either unlisted or needed.
      const keys = await this.#shelf.keys("");
      const jobs = await Promise.all((await this.jobs()).flatMap(asIf).map((job) => this.#recordsOf(job)));
      await this.#shelf.delete(unneeded(keys, jobs));
    });
  }

  #drop<Result>(deletion: (jobs: JobRecords[]) => Promise<Result>): Promise<Result> {
    return this.#changes.run(async () => {
      await Promise.allSettled(this.#tileWrites);
      return deletion(await this.#allRecords()).finally(() => this.drops++);
    });
  }

  async #recordsOf(job: Job): Promise<JobRecords> {
    const [plan, segments] = await Promise.all([this.plan(job.id), this.segments(job.id)]);
    return { job, plan, segments };
  }

  async #allRecords(): Promise<JobRecords[]> {
    return Promise.all((await this.jobs()).map((job) => this.#recordsOf(job)));
  }

  async #need<Value>(key: string): Promise<Value> {
    const value = await this.#shelf.get<Value>(key);
    if (value === undefined) throw new Error(`The browser's storage has lost ${key}.`);
    return value;
  }
}
