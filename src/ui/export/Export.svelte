<script lang="ts">
  import type { JobStatus } from "../../farm/coordinator.ts";
  import { JOB_EXTENSION, type Downloads } from "../coordinator/downloads.svelte.ts";
  import { percent } from "../shared/words.ts";

  const { downloads, status }: { downloads: Downloads; status: JobStatus } = $props();
  const { job } = $derived(status);
  const isFinished = $derived(status.state === "finished");
  const hasFrames = $derived(isFinished && !job.keepsOnlyVideo);
</script>

<div class="row">
  <button
    class={{ primary: isFinished && job.frames > 1 }}
    disabled={!isFinished}
    onclick={() => downloads.save("mp4")}
  >
    Download video
  </button>
  {#if job.frames > 1}
    <button disabled={!hasFrames} onclick={() => downloads.save("gif")}>Download GIF</button>
  {:else}
    <button class={{ primary: isFinished }} disabled={!hasFrames} onclick={() => downloads.save(downloads.imageFormat)}>
      Download picture
    </button>
  {/if}
  <button disabled={!hasFrames} onclick={() => downloads.save("zip")}>Download frames</button>
  <select aria-label="Format of frames" bind:value={downloads.imageFormat}>
    <option value="png">PNG</option>
    <option value="jpg">JPEG</option>
    {#if job.format === "both"}<option value="exr">EXR</option>{/if}
  </select>
</div>
{#each Object.entries(downloads.shares) as [extension, share] (extension)}
  <p class="muted">
    Making the {extension === JOB_EXTENSION ? "job file" : extension.toUpperCase()}, {percent(share)}%
  </p>
{/each}
{#if downloads.problem}<p class="notice error" role="alert">{downloads.problem}</p>{/if}

<style>
  select {
    width: auto;
  }
</style>
