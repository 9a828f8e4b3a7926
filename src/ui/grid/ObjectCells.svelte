<script lang="ts">
  /** The columns in `first` are those that the person chose to see under the tiles. */
  let { cells, first }: { cells: Map<string, string>; first: string[] } = $props();
  const names = $derived([...new Set([...first, ...cells.keys()])].filter((name) => cells.get(name)));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section tabindex="0" aria-label="About this object">
  <dl>
    {#each names as name (name)}
      <dt class="muted">{name}</dt>
      <dd>{cells.get(name)}</dd>
    {/each}
  </dl>
</section>

<style>
  section {
    flex: 0 0 min(340px, 34%);
    overflow-y: auto;
    font-size: 0.85rem;
  }
  dl {
    display: grid;
    grid-template-columns: fit-content(60%) minmax(0, 1fr);
    gap: 3px 12px;
    margin: 0;
    overflow-wrap: anywhere;
  }
  dd {
    margin: 0;
    font-variant-numeric: tabular-nums;
  }
</style>
