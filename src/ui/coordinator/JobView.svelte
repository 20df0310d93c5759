<script lang="ts">
  import { untrack } from "svelte";
  import type { Attachment } from "svelte/attachments";
  import type { JobStatus } from "../../farm/coordinator.ts";
  import { STORAGE_FULL } from "../../store/index.ts";
  import Export from "../export/Export.svelte";
  import { inView } from "../shared/in-view.ts";
  import { frameSummary, percent } from "../shared/words.ts";
  import { JOB_EXTENSION } from "./downloads.svelte.ts";
  import type { Farm } from "./farm.svelte.ts";
  import { progressLine } from "./job-words.ts";
  import { storedFrame } from "./stored-frame.ts";

  const { farm, status }: { farm: Farm; status: JobStatus } = $props();
  // The parent makes a new view for each job.
  const job = untrack(() => status.job);
  const downloads = untrack(() => farm.downloadsOf(job));
  const isFinished = $derived(status.state === "finished");
  const hasWorkers = $derived(farm.members.some(({ activity }) => activity !== "failed"));
  let isConfirming = $state(false);
  let canPlay = $state(true);
  let frameInView: number | undefined;

  $effect(() => void (frameInView = status.frameInView));
  $effect(() => {
    if (isFinished && job.frames > 1) untrack(() => void downloads.makeVideo());
  });

  const playing =
    (file: Blob): Attachment<HTMLVideoElement> =>
    (video) => {
      video.src = URL.createObjectURL(file);
      return () => URL.revokeObjectURL(video.src);
    };
</script>

<div class="row spread heading" {@attach inView}>
  <h2 class="title">{job.name}</h2>
  <span class="muted">{frameSummary(job, job.frames)}</span>
</div>
{#if downloads.video && job.frames > 1 && canPlay}
  <video
    class="picture"
    style:aspect-ratio="{job.width} / {job.height}"
    autoplay
    muted
    loop
    playsinline
    controls
    aria-label="The finished video"
    onerror={() => (canPlay = false)}
    {@attach playing(downloads.video)}
  ></video>
{:else}
  <div role="img" aria-label="The frame in hand">
    <canvas class={["picture", { clear: job.isTransparent }]} {@attach storedFrame(farm.store, job, () => frameInView)}
    ></canvas>
  </div>
{/if}
<div
  class="bar"
  role="progressbar"
  aria-label="Job progress"
  aria-valuemin={0}
  aria-valuemax={100}
  aria-valuenow={percent(status.share)}
>
  <div style:width="{status.share * 100}%"></div>
</div>
<p class="muted">
  {progressLine(status, hasWorkers)}
  {#if status.job.keepsOnlyVideo}· only the video is kept{/if}
</p>
{#if !canPlay}<p class="notice">This browser cannot play the video, but it can still be downloaded.</p>{/if}
{#if status.problem}<p class="notice error" role="alert">{status.problem}</p>{/if}
{#if status.problem === STORAGE_FULL && job.frames > 1 && !status.job.keepsOnlyVideo}
  <div class="row">
    <button onclick={() => farm.keepOnlyVideo(job.id)}>Keep only the video</button>
    <span class="muted">Deletes each frame once it is encoded, and goes on. There will be no GIF or zip.</span>
  </div>
{/if}
<Export {downloads} {status} />
<div class="row">
  {#if isConfirming}
    <button class="danger" onclick={() => farm.remove(job.id)}>Delete job and frames</button>
    <button onclick={() => (isConfirming = false)}>Keep</button>
  {:else}
    {#if status.state === "paused" || status.state === "stopped"}
      <button class="primary" onclick={() => farm.resume(job.id)}>Resume</button>
    {:else if !isFinished}
      <button onclick={() => farm.pause(job.id)}>Pause</button>
    {/if}
    <button onclick={() => downloads.save(JOB_EXTENSION)}>Export job</button>
    <button onclick={() => (isConfirming = true)}>Delete</button>
  {/if}
</div>

<style>
  .heading {
    scroll-margin: 2rem;
  }
  .bar {
    height: 0.45rem;
    overflow: hidden;
    border-radius: 1rem;
    background: var(--line);
  }
  .bar div {
    height: 100%;
    background: var(--accent);
  }
  .danger {
    border-color: var(--danger);
    color: var(--danger);
  }
</style>
