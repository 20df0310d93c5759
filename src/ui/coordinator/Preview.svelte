<script lang="ts">
  import type { Scene } from "../../scene/index.ts";
  import { preview } from "./preview.ts";

  const { scene }: { scene: Scene } = $props();
  let fault = $state<string>();
</script>

<span role="img" aria-label="A preview of the first frame">
  <canvas class="picture" {@attach preview(scene, (message) => (fault = message))}></canvas>
</span>
{#if fault}<span class="notice error lines" role="alert">{fault}</span>{/if}
