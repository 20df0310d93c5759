import type { Attachment } from "svelte/attachments";
import { messageOf } from "../../farm/errors.ts";
import { cutFrame } from "../../farm/regions.ts";
import { withSettings, type Scene } from "../../scene/index.ts";
import { Easel } from "../shared/easel.ts";
import { startWorkers } from "../shared/workers.ts";

const LONGEST_SIDE = 960;
const MOST_SAMPLES = 8;
const BAND_ROWS = 32;
/** Typing a width should not start a worker for each digit. */
const SETTLE_MS = 150;

function shrunk({ document, files }: Scene): Scene {
  const { width, height, samples } = document.settings;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  return { files, document: withSettings(document, { ...size, samples: Math.min(samples, MOST_SAMPLES) }) };
}

/** Draws a quick first frame on a canvas. */
export const preview =
  (scene: Scene, onFault: (message: string | undefined) => void): Attachment<HTMLCanvasElement> =>
  (canvas) => {
    const small = shrunk(scene);
    const { settings } = small.document;
    const easel = new Easel(canvas, settings);
    const aborter = new AbortController();
    const draw = async (): Promise<void> => {
      onFault(undefined);
      const workers = startWorkers(1);
      aborter.signal.onabort = () => workers.close();
      try {
        await workers.load(small);
        for (const band of cutFrame(settings, { width: settings.width, height: BAND_ROWS })) {
          easel.paint(band, (await workers.traceTile(0, band)).tile);
        }
      } catch (error) {
        if (!aborter.signal.aborted) onFault(messageOf(error));
      }
      workers.close();
    };
    const timer = setTimeout(() => void draw(), SETTLE_MS);
    return () => {
      clearTimeout(timer);
      aborter.abort();
    };
  };
