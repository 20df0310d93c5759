<script lang="ts">
  import Masthead from "../shared/Masthead.svelte";
  import { counted } from "../shared/words.ts";
  import { Visit } from "./visit.svelte.ts";

  const visit = new Visit(location.hash);
  const headline = $derived.by(() => {
    if (!visit.isConnected) return "Looking for the farm";
    const { activity, jobName } = visit.status;
    return {
      idle: "Connected, and waiting for a job",
      paused: "Paused",
      loading: `Loading ${jobName}`,
      working: `Rendering ${jobName}`,
      failed: `This machine cannot render ${jobName}`,
    }[activity];
  });
</script>

<svelte:window onhashchange={() => location.reload()} />
<svelte:head><title>{visit.linkFault ? "Tabfarm" : `${headline} · Tabfarm`}</title></svelte:head>

<div class="page">
  <Masthead tagline="Thank you for lending this machine." />
  <main class="card stack">
    {#if visit.linkFault}
      <p class="notice error" role="alert">{visit.linkFault}</p>
    {:else}
      <h2 class="title" aria-live="polite">{headline}</h2>
      {#if visit.trouble}
        <p class="notice" role="status">{visit.trouble} This tab keeps trying.</p>
      {:else if visit.status.problem}
        <p class="notice error lines" role="alert">{visit.status.problem}</p>
      {/if}
      {#if visit.status.threads !== undefined && visit.status.threads < visit.threads}
        <p class="notice" role="status">
          This scene is large, so memory allows {counted(visit.status.threads, "thread")} of {visit.threads}.
        </p>
      {/if}
      <div hidden={visit.tiles === 0} role="img" aria-label="The tiles that this tab traced">
        <canvas class="picture" bind:this={visit.canvas}></canvas>
      </div>
      <p>
        You appear as <strong>{visit.name}</strong> · {counted(visit.threads, "thread")} · {counted(
          visit.tiles,
          "tile",
        )} sent
      </p>
      {#if visit.gpu}
        {const { name, status } = $derived(visit.gpu)}
        <p class="muted" role="status">
          {#if status.problem}Its GPU, {name}, sits this job out. {status.problem}
          {:else if status.activity === "working"}Its GPU, {name}, is rendering too.
          {:else}Its GPU, {name}, is {status.activity === "loading" ? "getting ready" : "standing by"}.{/if}
        </p>
      {:else if visit.secureLink}
        <div class="notice stack">
          <a href={visit.secureLink}>Use this machine's GPU</a>
          <p>
            A browser lends its GPU only over https, and this farm made its own certificate. So your browser will warn
            that the connection is not private, or is a security risk. Choose <strong>Advanced</strong>, then
            <strong>Proceed</strong> or <strong>Accept the Risk</strong>. It is no less safe than this page.
          </p>
        </div>
      {/if}
      {#if visit.meeting && visit.meeting.kind !== "own"}
        <p class="muted">This link finds the farm through {new URL(visit.meeting.url).host}.</p>
      {/if}
      <p class="muted">Keep this tab open to help, and close it to stop. Nothing is installed.</p>
    {/if}
  </main>
</div>

<style>
  .page {
    max-width: 46rem;
    margin: auto;
    padding: 0 1rem 2rem;
  }
</style>
