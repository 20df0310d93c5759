import { isCompanionName } from "../../formats/paths.ts";
import { Project } from "../editor/project.svelte.ts";
import { sketches, type Sketch } from "../editor/sketches.svelte.ts";
import type { Source } from "../jobs/source.ts";
import { JOB_EXTENSION } from "./downloads.svelte.ts";
import { Draft } from "./draft.svelte.ts";
import type { Farm } from "./farm.svelte.ts";
import type { PickedFile } from "./picked-files.ts";
import { Preference } from "./preference.svelte.ts";
import { Watch } from "./watch.svelte.ts";

type View = "draft" | "examples";

/** Decides what is on show, as scenes come from files, examples, earlier edits and the server. */
export class Workspace {
  readonly draft = new Draft();
  /** What is on show when no job is. */
  view = $state<View>("examples");
  readonly watch: Watch;
  readonly #lastSketch = new Preference<string>("sketch");

  /** Make it in a component, once the farm is open. */
  constructor(private readonly farm: Farm) {
    const restoring = this.#restore();
    this.watch = new Watch({
      adopt: async (sceneFile) => {
        const restored = await restoring;
        return restored?.isEdited && restored.sceneFile === sceneFile ? restored : undefined;
      },
      onScene: (project, isAsked) => this.#follow(project, isAsked),
    });
    $effect(() => {
      const { project } = this.draft;
      if (project) this.#lastSketch.value = project.id;
    });
  }

  show(view: View): void {
    this.farm.shownId = undefined;
    this.view = view;
  }

  openProject(project: Project): void {
    this.show("draft");
    if (project !== this.draft.project) void this.draft.open(project);
  }

  async openFiles(files: Promise<PickedFile[]>): Promise<void> {
    // The draft reports files that cannot be read.
    const picked = await files.catch(() => []);
    if (picked.length === 1 && picked[0].name.toLowerCase().endsWith(`.${JOB_EXTENSION}`))
      return this.farm.import(picked[0].content);
    const areCompanions = picked.length > 0 && picked.every(({ name }) => isCompanionName(name));
    if (!areCompanions || !this.draft.project?.sceneFile) return this.openProject(new Project(files));
    this.show("draft");
    return this.draft.addCompanions(picked);
  }

  openSketch(sketch: Sketch): void {
    const live = [this.draft.project, this.watch.project].find((project) => project?.id === sketch.id);
    this.openProject(live ?? Project.of(sketch));
  }

  openSource(source: Source): void {
    this.show("draft");
    void this.draft.open(Project.restored(Promise.resolve(source.snapshot.files), source.snapshot), source);
  }

  discard({ id }: Sketch): void {
    for (const project of [this.draft.project, this.watch.project]) if (project?.id === id) project.dropEdits();
    if (this.draft.project?.id === id) this.draft.close();
    void sketches.discard(id);
  }

  /** Picks up where the user was typing. */
  async #restore(): Promise<Project | undefined> {
    const id = this.#lastSketch.value;
    await sketches.loading;
    const sketch = sketches.all.find((kept) => kept.id === id);
    if (!sketch || this.draft.project) return undefined;
    const project = Project.of(sketch);
    this.#openUnasked(project);
    return project;
  }

  #follow(project: Project, isAsked: boolean): void {
    const isOpen = project === this.draft.project;
    if (isOpen) void this.draft.reopen();
    if (isAsked) this.openProject(project);
    else if (!this.draft.project && !this.draft.heap) this.#openUnasked(project);
  }

  /** A job that is running keeps the stage. */
  #openUnasked(project: Project): void {
    void this.draft.open(project);
    this.view = "draft";
    if (!this.farm.jobs.some(({ state }) => state === "running")) this.farm.shownId = undefined;
  }
}
