<script lang="ts">
  import type { Scene } from "../../scene/index.ts";
  import FolderView from "../jobs/FolderView.svelte";
  import Herald from "../jobs/Herald.svelte";
  import Masthead from "../shared/Masthead.svelte";
  import { JOB_EXTENSION } from "./downloads.svelte.ts";
  import { Draft } from "./draft.svelte.ts";
  import DraftView from "./DraftView.svelte";
  import { Farm } from "./farm.svelte.ts";
  import Gallery from "./Gallery.svelte";
  import Invite from "./Invite.svelte";
  import JobList from "./JobList.svelte";
  import JobView from "./JobView.svelte";
  import type { PickedFile } from "./picked-files.ts";
  import ScenePanel from "./ScenePanel.svelte";
  import Volunteers from "./Volunteers.svelte";

  const farm = new Farm();
  const draft = new Draft();
  let showsDraft = $state(false);
  const shown = $derived(farm.jobs.find(({ job }) => job.id === farm.shownId));
  const running = $derived(farm.jobs.find(({ state }) => state === "running"));

  function show(view: "draft" | "examples"): void {
    farm.shownId = undefined;
    showsDraft = view === "draft";
  }

  async function open(files: Promise<PickedFile[]>, title?: string): Promise<void> {
    // The draft reports files that cannot be read. An example has a title, and is shown while it is still loading.
    const picked = title ? [] : await files.catch(() => []);
    const jobFiles = picked.filter(({ name }) => name.toLowerCase().endsWith(`.${JOB_EXTENSION}`));
    if (jobFiles.length === 1 && picked.length === 1) return farm.import(jobFiles[0].content);
    show("draft");
    void draft.open(files, title);
  }
</script>

<Herald {farm} />

<div class="page">
  <Masthead tagline="Open a scene, share a link, get a video." />
  {#if farm.problem}<p class="notice error" role="alert">{farm.problem}</p>{/if}
  {#if farm.release.hasSuccessor && farm.phase === "open"}
    <div class="notice row spread" role="status">
      A new release of Tabfarm is ready. Updating reloads this page, and jobs keep every finished frame.
      <button onclick={() => farm.release.accept()}>Update now</button>
    </div>
  {/if}
  {#if farm.phase === "in another tab"}
    <main class="card stack">
      <h2 class="title">This farm is open in another tab</h2>
      <p>Carry on there, or close it and this tab takes over.</p>
    </main>
  {:else if farm.phase === "open"}
    <main>
      <div class="stack wide">
        <section class="card stack" style:order="1">
          {#if shown}
            {#key shown.job.id + shown.job.kernel}<JobView {farm} status={shown} />{/key}
          {:else if farm.shownFolder}
            {#key farm.shownFolder.id}<FolderView {farm} folder={farm.shownFolder} />{/key}
          {:else if showsDraft}
            <DraftView
              {draft}
              isBusy={running !== undefined && farm.rendersHere}
              onJob={(name: string, scene: Scene) =>
                farm.submit(name, scene, "bytes", { keepsOnlyVideo: false, isExact: draft.isExact })}
            />
          {:else}
            <Gallery onPick={open} />
          {/if}
        </section>
        <section class="card stack" style:order="4"><Volunteers {farm} /></section>
      </div>
      <div class="stack narrow">
        <section class="card stack" style:order="2"><ScenePanel {farm} {draft} onOpen={open} onShow={show} /></section>
        <section class="card stack" style:order="3"><Invite {farm} /></section>
        {#if farm.jobs.length + farm.folders.all.length > 0}<section class="card stack" style:order="5">
            <JobList {farm} />
          </section>{/if}
      </div>
    </main>
    <footer class="muted">
      {farm.release.isOfflineReady ? "This page works offline." : "This page needs its server to load."}
    </footer>
  {/if}
</div>

<style>
  .page {
    max-width: 84rem;
    margin: auto;
    padding: 0 1rem 2rem;
  }
  footer {
    margin-top: 0.8rem;
  }
  .notice {
    margin-bottom: 0.8rem;
  }
  main:not(.card) {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 23rem;
    gap: 0.8rem;
  }
  @media (max-width: 56rem) {
    main:not(.card) {
      grid-template-columns: minmax(0, 1fr);
    }
    .wide,
    .narrow {
      display: contents;
    }
  }
</style>
