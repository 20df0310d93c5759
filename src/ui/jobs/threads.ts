import { wrap, type Remote } from "comlink";
import type { FolderService } from "./folder-thread.ts";
import type { Screen } from "./screen-thread.ts";

interface Thread<Service> {
  service: Remote<Service>;
  stop: () => void;
}

const threadOf = <Service>(worker: Worker): Thread<Service> => ({
  service: wrap<Service>(worker),
  stop: () => worker.terminate(),
});

export const startFolderThread = (): Thread<FolderService> =>
  threadOf(new Worker(new URL("./folder-thread.ts", import.meta.url), { type: "module" }));

export const startScreenThread = (): Thread<typeof Screen> =>
  threadOf(new Worker(new URL("./screen-thread.ts", import.meta.url), { type: "module" }));
