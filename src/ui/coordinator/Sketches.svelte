<script lang="ts">
  import { baseName } from "../../formats/paths.ts";
  import { sketches, type Sketch } from "../editor/sketches.svelte.ts";
  import type { Workspace } from "./workspace.svelte.ts";

  const { workspace }: { workspace: Workspace } = $props();
  const watched = $derived(workspace.watch.project);
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

  function discard(sketch: Sketch): void {
    if (confirm(`Discard what you typed in “${sketch.title}”? Files that you saved stay.`)) workspace.discard(sketch);
  }
</script>

{#if watched || sketches.all.length > 0}
  <h2 class="title" id="own-scenes">Carry on</h2>
  <ul aria-labelledby="own-scenes">
    {#if watched}
      <li>
        <button class="quiet open" onclick={() => workspace.openProject(watched)}>
          <strong>{watched.title}</strong> <span class="muted">From this machine's disk</span>
        </button>
      </li>
    {/if}
    {#each sketches.all as sketch (sketch.id)}
      <li>
        <button class="quiet open" onclick={() => workspace.openSketch(sketch)}>
          <strong>{sketch.title}</strong>
          <span class="muted">
            {sketch.edits.map(([name]) => baseName(name)).join(", ")}, edited {when.format(sketch.editedAtMs)}
          </span>
        </button>
        <button class="small quiet" aria-label="Discard the edits of {sketch.title}" onclick={() => discard(sketch)}>
          Discard
        </button>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    max-height: 14rem;
    margin-bottom: 0.6rem;
    padding: 0.3rem;
    overflow-y: auto;
    border-radius: 10px;
    background: var(--page);
    list-style: none;
  }
  li {
    display: flex;
    align-items: center;
  }
  .open {
    flex: 1;
    min-width: 0;
    text-align: start;
    overflow-wrap: anywhere;
  }
  strong {
    margin-right: 0.4rem;
    font-weight: 600;
  }
</style>
