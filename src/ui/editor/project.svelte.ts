/* eslint-disable svelte/prefer-svelte-reactivity -- maps are replaced whole, so that a thread can be sent them */
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { isPanoramaName, isZipName, stemOf } from "../../formats/paths.ts";
import { sizeOf, type PickedFile } from "../coordinator/picked-files.ts";
import { markOf, type Mark } from "./marks.ts";
import { sketches, type Sketch } from "./sketches.svelte.ts";
import { editableText, type Texts } from "./texts.ts";

/** Of a folder larger than this, only the files that the scene has read are kept with its edits. */
const MOST_SPARE_BYTES = 2 ** 26;

/** A project as it stood, with the files that its scene read and that are not among its texts. */
export type Snapshot = Pick<Sketch, "title" | "sceneFile" | "originals" | "edits"> & { files: PickedFile[] };

const newId = (): string => bytesToHex(randomBytes(8));
const without = (texts: Texts, goes: (name: string) => boolean): Texts =>
  new Map([...texts].filter(([name]) => !goes(name)));

async function textEntry({ name, content }: PickedFile): Promise<[string, string][]> {
  const text = editableText({ name, bytes: new Uint8Array(await content.arrayBuffer()) });
  return text === undefined ? [] : [[name, text]];
}

/** A scene's files, with what has been typed over them. */
export class Project {
  id = $state(newId());
  sceneFile = $state<string>();
  /** The text files that the scene has read, as they came. */
  #originals = $state.raw<Texts>(new Map());
  edits = $state.raw<Texts>(new Map());
  keeping = $state<"writing" | "kept" | "failed">("kept");
  /** Whether a save elsewhere has just taken the place of edits made here. */
  wasOvertaken = $state(false);
  /** The .hdr among its files. */
  panorama = $state<string>();

  readonly texts: Texts = $derived(new Map([...this.#originals, ...this.edits]));
  readonly isEdited = $derived(this.edits.size > 0);

  readonly #title?: string;
  readonly #read = new Set<string>();
  #files!: Promise<PickedFile[]>;
  #keepingFiles?: Promise<void>;
  #writes = 0;
  #readWhenKept = 0;
  /** What was added in the page, which goes over each later version from disk too. */
  #withAdded = (files: PickedFile[]): PickedFile[] => files;

  constructor(files: Promise<PickedFile[]>, { title, sceneFile }: { title?: string; sceneFile?: string } = {}) {
    this.#setFiles(files);
    this.#title = title;
    this.sceneFile = sceneFile;
  }

  static of(sketch: Sketch): Project {
    return Object.assign(Project.restored(sketches.filesOf(sketch.id), sketch), { id: sketch.id });
  }

  static restored(files: Promise<PickedFile[]>, kept: Omit<Snapshot, "files">): Project {
    const project = new Project(files, kept);
    // They were chosen for keeping once already.
    void files.then((all) => all.forEach(({ name }) => project.#read.add(name)), String);
    project.#originals = new Map(kept.originals);
    project.edits = new Map(kept.edits);
    return project;
  }

  /** Needs a scene that has opened. */
  async snapshot(): Promise<Snapshot> {
    const texts = {
      title: this.title!,
      sceneFile: this.sceneFile!,
      originals: [...this.#originals],
      edits: [...this.edits],
    };
    const others = new Set([...this.#read].filter((name) => !this.texts.has(name)));
    const all = await this.#files;
    const loose = all.filter(({ name }) => others.has(name));
    const zips = loose.length < others.size ? all.filter(({ name }) => isZipName(name)) : [];
    return { ...texts, files: [...loose, ...zips] };
  }

  get files(): Promise<PickedFile[]> {
    return this.#files;
  }

  get title(): string | undefined {
    return this.#title ?? (this.sceneFile && stemOf(this.sceneFile));
  }

  noteRead({ name, isScene, text }: { name: string; isScene: boolean; text?: string }): void {
    this.#read.add(name);
    if (isScene) this.sceneFile = name;
    if (text !== undefined && !this.#originals.has(name)) this.#originals = new Map([...this.#originals, [name, text]]);
  }

  /** An edit may have made the scene read more of a large folder. */
  keepWhatWasRead(): void {
    if (!this.isEdited || this.#read.size === this.#readWhenKept) return;
    this.#keepingFiles = undefined;
    void this.#keep();
  }

  /** Where in an editable file a message points. */
  placeOf(message: string): Mark | undefined {
    return markOf(message, this.texts.keys());
  }

  originalOf(name: string): string | undefined {
    return this.#originals.get(name);
  }

  edit(name: string, text: string): void {
    const others = without(this.edits, (edited) => edited === name);
    this.edits = text === this.#originals.get(name) ? others : new Map([...others, [name, text]]);
    this.wasOvertaken = false;
    void this.#keep();
  }

  dropEdits(): void {
    [this.edits, this.#keepingFiles] = [new Map(), undefined];
  }

  add(files: PickedFile[], isReplaced: (name: string) => boolean): void {
    if ([...this.edits.keys()].some(isReplaced)) this.#leaveEditsBehind();
    this.#originals = without(this.#originals, isReplaced);
    for (const { name } of files) this.#read.add(name);
    const withThese = (old: PickedFile[]): PickedFile[] => [...old.filter(({ name }) => !isReplaced(name)), ...files];
    const withEarlier = this.#withAdded;
    this.#withAdded = (old) => withThese(withEarlier(old));
    this.#setFiles(this.#files.then(withThese));
    if (this.isEdited) void this.#keep();
  }

  /** Takes the files as they now are on disk. An edit stays if its file has not changed. */
  async replace(onDisk: PickedFile[], sceneFile?: string): Promise<void> {
    const files = this.#withAdded(onDisk);
    const reading = files.filter(({ name }) => this.texts.has(name));
    const now = new Map((await Promise.all(reading.map(textEntry))).flat());
    const wasEdited = this.isEdited;
    this.edits = without(this.edits, (name) => now.get(name) === this.edits.get(name));
    const hasChanged = (name: string): boolean => now.get(name) !== this.#originals.get(name);
    const clashes = [...this.edits.keys()].some(hasChanged);
    if (clashes) this.#leaveEditsBehind();
    this.#originals = now;
    this.sceneFile = sceneFile;
    this.#setFiles(Promise.resolve(files));
    if (wasEdited && !clashes) void this.#keep();
  }

  /** They stay among the sketches, under the old id. */
  #leaveEditsBehind(): void {
    [this.id, this.edits, this.wasOvertaken] = [newId(), new Map(), true];
  }

  #setFiles(files: Promise<PickedFile[]>): void {
    [this.#files, this.#keepingFiles] = [files, undefined];
    // Opening them reports a failure.
    void files.catch(() => []).then((all) => (this.panorama = all.find(({ name }) => isPanoramaName(name))?.name));
  }

  async #keep(): Promise<void> {
    const write = ++this.#writes;
    this.keeping = "writing";
    const isKept = await (this.isEdited ? this.#store() : this.#unstore()).then(
      () => true,
      () => false,
    );
    if (write === this.#writes) this.keeping = isKept ? "kept" : "failed";
  }

  async #store(): Promise<void> {
    const { id, title, sceneFile } = this;
    const texts = { originals: [...this.#originals], edits: [...this.edits] };
    await sketches.keep({ version: 1, id, title: title!, sceneFile: sceneFile!, editedAtMs: Date.now(), ...texts });
    if (!this.isEdited) return;
    this.#keepingFiles ??= this.#files.then((files) => {
      this.#readWhenKept = this.#read.size;
      const isSmall = sizeOf(files) <= MOST_SPARE_BYTES;
      const isWanted = (name: string): boolean => isSmall || this.#read.has(name) || isZipName(name);
      return sketches.keepFiles(
        id,
        files.filter(({ name }) => !this.texts.has(name) && isWanted(name)),
      );
    });
    await this.#keepingFiles;
  }

  async #unstore(): Promise<void> {
    this.#keepingFiles = undefined;
    await sketches.discard(this.id);
  }
}
