<script lang="ts">
  let { figures }: { figures: [value: string, label: string][] } = $props();
</script>

<dl>
  {#each figures as [value, label], index (index)}<div>
      <dt>{label}</dt>
      <dd>{value}</dd>
    </div>{/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(120px, 1fr));
    gap: 12px;
    margin: 0;
  }
  div {
    display: flex;
    flex-direction: column-reverse;
    justify-content: start;
  }
  dd {
    margin: 0;
    font-size: 1.5rem;
    font-weight: 600;
  }
  dt {
    color: var(--muted);
    font-size: 0.85rem;
  }
</style>
