<script lang="ts">
  import type { Vector } from "../../scene/maths.ts";

  const { light, color }: { light: Vector; color: string } = $props();
  const figure = (part: number): string =>
    part > 1e-9 && part < 0.0005 ? part.toExponential(0) : Math.abs(part).toFixed(3);
</script>

{#if light.some((part) => part > 1e-9)}
  <span class="light">
    <span class="swatch" style:background={color}></span>{light.map(figure).join(" ")}
  </span>
{:else}
  <span class="none">nothing</span>
{/if}

<style>
  .none {
    color: var(--muted);
  }
  .light {
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
    word-spacing: 0.25em;
  }
  .swatch {
    display: inline-block;
    width: 0.9em;
    height: 0.9em;
    margin-right: 0.45em;
    border-radius: 3px;
    outline: 1px solid var(--line);
    vertical-align: -0.1em;
  }
</style>
