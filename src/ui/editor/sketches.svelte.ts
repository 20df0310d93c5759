// Edited scenes, kept in this browser until the user discards them.
import { createStore, del, get, set, values } from "idb-keyval";
import type { PickedFile } from "../coordinator/picked-files.ts";

export interface Sketch {
  version: 1;
  id: string;
  title: string;
  sceneFile: string;
  editedAtMs: number;
  originals: [name: string, text: string][];
  edits: [name: string, text: string][];
}

/** Apart, so that a list does not load the files, and typing does not write them. */
const TEXTS = createStore("tabfarm-sketches", "texts");
const FILES = createStore("tabfarm-sketch-files", "files");

class Sketches {
  /** The latest first. */
  all = $state.raw<Sketch[]>([]);
  /** A browser that forbids storage has none, which the first edit will say. */
  readonly loading = values<Sketch>(TEXTS).then(
    (stored) => void (this.all = stored.sort((a, b) => b.editedAtMs - a.editedAtMs)),
    () => {},
  );
  /** Leaving the page now would lose what was typed in these. */
  #unstored: Record<string, Sketch> = {};

  constructor() {
    addEventListener("beforeunload", (event) => Object.keys(this.#unstored).length > 0 && event.preventDefault());
  }

  async keep(sketch: Sketch): Promise<void> {
    this.all = [sketch, ...this.all.filter(({ id }) => id !== sketch.id)];
    this.#unstored[sketch.id] = sketch;
    await set(sketch.id, sketch, TEXTS);
    if (this.#unstored[sketch.id] === sketch) delete this.#unstored[sketch.id];
  }

  keepFiles(id: string, files: PickedFile[]): Promise<void> {
    return set(id, files, FILES);
  }

  async filesOf(id: string): Promise<PickedFile[]> {
    return (await get<PickedFile[]>(id, FILES).catch(() => undefined)) ?? [];
  }

  async discard(id: string): Promise<void> {
    this.all = this.all.filter((sketch) => sketch.id !== id);
    delete this.#unstored[id];
    await Promise.all([TEXTS, FILES].map((store) => del(id, store)));
  }
}

export const sketches = new Sketches();
