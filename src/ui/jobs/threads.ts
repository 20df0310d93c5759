import { Thread } from "../shared/thread.ts";
import type { FolderService } from "./folder-thread.ts";
import type { Screen } from "./screen-thread.ts";

export const startFolderThread = (): Thread<FolderService> =>
  new Thread(new Worker(new URL("./folder-thread.ts", import.meta.url), { type: "module" }));

export const startScreenThread = (): Thread<typeof Screen> =>
  new Thread(new Worker(new URL("./screen-thread.ts", import.meta.url), { type: "module" }));
