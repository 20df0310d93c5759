<script lang="ts">
  import { frameSummary } from "../shared/words.ts";
  import type { Farm } from "./farm.svelte.ts";
  import { STATE_NAMES } from "./job-words.ts";

  let { farm }: { farm: Farm } = $props();
</script>

<h2 id="jobs">Jobs</h2>
<ul aria-labelledby="jobs">
  {#each farm.jobs.toReversed() as { job, state } (job.id)}
    <li>
      <button aria-current={job.id === farm.shownId} onclick={() => (farm.shownId = job.id)}>
        <strong>{job.name}</strong>
        <span class="muted">{STATE_NAMES[state]}</span>
        <span class="muted">{frameSummary(job, job.frames)}</span>
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    margin: 0 -0.6rem;
    padding: 0;
    list-style: none;
  }
  button {
    display: grid;
    grid-template-columns: 1fr auto;
    width: 100%;
    padding: 0.45rem 0.6rem;
    border-color: transparent;
    text-align: start;
    overflow-wrap: anywhere;
  }
  [aria-current="true"] {
    background: var(--page);
  }
</style>
