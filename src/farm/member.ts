import type { Channel } from "./channel.ts";
import type { Standing } from "./roster.ts";
import type { Route } from "./wire.ts";

export interface MemberStatus {
  id: number;
  name: string;
  threads: number;
  /** How many of them the running job's memory allows. */
  threadsInUse?: number;
  activity: "idle" | "loading" | "working" | "failed" | "paused";
  /** The frame of its latest lease. */
  frame?: number;
  /** What it has stored since it connected, or since the job last started. */
  pixels: number;
  /** Lately, and as the coordinator saw them stored. */
  pixelsPerSecond?: number;
  /** As of the latest survey. */
  route?: Route;
  problem?: string;
}

/** A connected volunteer, as the coordinator knows it. */
export interface Member {
  channel: Channel;
  /** The id of its key. Tabs of one browser share it. */
  volunteer: string;
  /** Tells those tabs apart, counting from 1. */
  tab: number;
  /** It is given samples to check, and no leases. */
  onlyChecks: boolean;
  /** Where other volunteers can call its page. */
  address?: string;
  /** The number of its latest briefing. Reports that carry an earlier one are stale. */
  briefing: number;
  status: MemberStatus;
}

/** A row of the Volunteers table. */
export interface MemberReport extends MemberStatus, Pick<Member, "volunteer" | "tab" | "onlyChecks"> {
  standing: Standing;
  passes: number;
}
