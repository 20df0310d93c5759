import type { Attachment } from "svelte/attachments";
import type { Region } from "../../../worker/index.ts";
import { Grid } from "../../farm/grid.ts";
import type { FarmStore, Job } from "../../store/index.ts";
import { Easel } from "../shared/easel.ts";

const POLL_MS = 300;

/** Keeps a canvas showing what is stored of a frame. Polling costs the same however fast tiles arrive. */
export const storedFrame =
  (store: FarmStore, job: Job, frameInView: () => number | undefined): Attachment<HTMLCanvasElement> =>
  (canvas) => {
    const easel = new Easel(canvas, job);
    const grid = new Grid(job);
    let isAttached = true;
    let shown = { frame: 0, painted: new Set<number>() };
    const isNew = (region: Region): boolean => !shown.painted.has(grid.spanOf(region).first);
    const follow = async (): Promise<void> => {
      const plan = await store.plan(job.id);
      for (; isAttached; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
        if (document.hidden) continue;
        const frame = frameInView() ?? shown.frame;
        const isNextFrame = frame !== shown.frame;
        if (isNextFrame) shown = { frame, painted: new Set() };
        const tiles = await store.tiles(plan, frame, isNew);
        if (isNextFrame) easel.dim();
        for (const { region, tile } of tiles) {
          easel.paint(region, tile);
          shown.painted.add(grid.spanOf(region).first);
        }
      }
    };
    // This fails when the job is deleted. A store that fails otherwise is reported by the job itself.
    follow().catch(() => {});
    return () => (isAttached = false);
  };
