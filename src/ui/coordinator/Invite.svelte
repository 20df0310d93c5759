<script lang="ts">
  import { encode } from "uqr";
  import { isLoopbackHost } from "../../farm/server-info.ts";
  import type { Farm } from "./farm.svelte.ts";
  import { Preference } from "./preference.svelte.ts";

  const { farm }: { farm: Farm } = $props();
  const preferred = new Preference<string>("address");
  let copied = $state<string>();
  let field: HTMLInputElement | undefined = $state();

  const hosts = $derived.by(() => {
    const known = [location.hostname, ...(farm.server?.addresses ?? [])].filter((host) => !isLoopbackHost(host));
    return known.length > 0 ? [...new Set(known)] : [location.hostname];
  });
  const host = $derived(hosts.find((candidate) => candidate === preferred.value) ?? hosts[0]);
  const link = $derived(Object.assign(new URL(`join.html${farm.fragment}`, location.href), { hostname: host }).href);
  const code = $derived(encode(link, { border: 3 }));
  const modules = $derived(
    code.data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))).join(""),
  );

  function copy(): void {
    field?.select();
    // The newer clipboard interface does not exist on plain http.
    if (document.execCommand("copy")) copied = link;
  }
</script>

<h2>Invite other machines</h2>
{#if farm.isReachable === false}
  <p class="notice" role="status">
    New volunteers cannot reach this page just now: the server is down, or another tab holds this farm. Rendering goes
    on.
  </p>
{/if}
{#if farm.isReachable !== undefined}
  <div class="invitation">
    <svg viewBox="0 0 {code.size} {code.size}" role="img" aria-label="QR code" shape-rendering="crispEdges">
      <path d={modules} />
    </svg>
    <p class="muted">Whoever opens this link starts rendering at once, and can see the scene.</p>
  </div>
  <div class="link">
    <label class="field">
      Farm link <input type="text" readonly value={link} bind:this={field} onfocus={() => field?.select()} />
    </label>
    <button onclick={copy}>{copied === link ? "Copied" : "Copy"}</button>
  </div>
  {#if hosts.length > 1}
    <label class="field">
      Address in the link
      <select value={host} onchange={({ currentTarget }) => (preferred.value = currentTarget.value)}>
        {#each hosts as option (option)}<option>{option}</option>{/each}
      </select>
    </label>
  {:else if farm.server && isLoopbackHost(host)}
    <p class="muted">The server is not on a network, so the link works on this machine only.</p>
  {/if}
{/if}

<style>
  .invitation {
    display: grid;
    grid-template-columns: 9.5rem 1fr;
    gap: 0.9rem;
    align-items: center;
  }
  svg {
    border-radius: 8px;
    background: white;
  }
  .link {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 0.5rem;
    align-items: end;
    font-size: 0.9rem;
  }
</style>
