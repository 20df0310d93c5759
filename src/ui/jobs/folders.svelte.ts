import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import type { Coordinator } from "../../farm/coordinator.ts";
import type { Dialect, OpenedScene } from "../../formats/index.ts";
import type { Settings } from "../../scene/index.ts";
import { describeStoreFailure } from "../../store/index.ts";
import { openAside, type Errand } from "../coordinator/opener.ts";
import type { PickedFile } from "../coordinator/picked-files.ts";
import { Preference } from "../coordinator/preference.svelte.ts";
import { Project } from "../editor/project.svelte.ts";
import { counted } from "../shared/words.ts";
import type { Folder } from "./folder.ts";
import { keepSource } from "./source.ts";
import { startFolderThread } from "./threads.ts";

const NOTE = "folders-1";
const CUT_SHORT = "The page was closed before this scene was opened. Open the folder again.";

function nameOf(files: PickedFile[], scenes: number): string {
  const [top, ...others] = files.map(({ name }) => name.split("/")[0]);
  return others.every((other) => other === top) ? top.replace(/\.zip$/i, "") : counted(scenes, "scene");
}

/** The folders of scenes that were queued, a job for each scene. */
export class Folders {
  all = $state.raw<Folder[]>([]);

  constructor(
    readonly coordinator: Coordinator,
    readonly onQueued: () => void,
  ) {}

  async read(): Promise<void> {
    const stored = (await this.coordinator.options.store.note<Folder[]>(NOTE)) ?? [];
    this.all = stored.map((folder) => ({
      ...folder,
      entries: folder.entries.map((entry) => (entry.jobId ? entry : { fault: CUT_SHORT, ...entry })),
    }));
  }

  /** Calls `onListed` once the scenes are known, and resolves once each is queued or has failed. */
  async add(files: PickedFile[], settings: Partial<Settings>, onListed: (id: string) => void): Promise<void> {
    const thread = startFolderThread();
    try {
      const names = await thread.ask((service) => service.split(files));
      const id = bytesToHex(randomBytes(8));
      await this.#keep([
        ...this.all,
        { id, name: nameOf(files, names.length), entries: names.map((name) => ({ name })) },
      ]);
      onListed(id);
      for (const [at, name] of names.entries()) {
        const outcome = await thread
          .ask((service) => service.filesOf(at))
          .then((group) => this.#queue(id, name, group, settings))
          .then(
            (jobId) => ({ jobId }),
            (error) => ({ fault: describeStoreFailure(error) }),
          );
        if (!this.#has(id)) return await this.#removeJobs(id);
        this.onQueued();
        const noted = this.all.map((each) =>
          each.id === id ? { ...each, entries: each.entries.with(at, { name, ...outcome }) } : each,
        );
        // The list on show is right even if there is no room to store it.
        await this.#keep(noted).catch(() => {});
      }
    } finally {
      thread.close();
    }
  }

  /** The jobs go first, since a full store takes no note. */
  async remove(id: string): Promise<void> {
    this.all = this.all.filter((folder) => folder.id !== id);
    await this.#removeJobs(id);
    await this.#keep(this.all);
  }

  async #queue(
    folderId: string,
    name: string,
    { files, sceneFile }: { files: PickedFile[]; sceneFile: string },
    settings: Partial<Settings>,
  ): Promise<string> {
    const project = new Project(Promise.resolve(files), { title: name, sceneFile });
    const onNews: Errand["onNews"] = (news) => news.type === "read" && project.noteRead(news);
    const errand = { files: project.files, options: { sceneFile, settings }, onNews };
    const opening = await openAside(errand, new AbortController().signal);
    if ("refusal" in opening) throw new Error(opening.refusal.message);
    const { readings } = opening as { readings: OpenedScene[] };
    const preferred = new Preference<Dialect>("dialect").value;
    const { scene } = readings.find(({ dialect }) => dialect === preferred) ?? readings[0];
    const id = await this.coordinator.submit(name, scene, "bytes", { folderId });
    await keepSource(this.coordinator.options.store, id, {
      version: 1,
      snapshot: await project.snapshot(),
      asked: { typed: settings },
    });
    return id;
  }

  #has(id: string): boolean {
    return this.all.some((folder) => folder.id === id);
  }

  #removeJobs(id: string): Promise<void> {
    const { coordinator } = this;
    return coordinator.remove(...coordinator.jobs.flatMap(({ job }) => (job.folderId === id ? job.id : [])));
  }

  #keep(folders: Folder[]): Promise<void> {
    return this.coordinator.options.store.putNote(NOTE, (this.all = folders));
  }
}
