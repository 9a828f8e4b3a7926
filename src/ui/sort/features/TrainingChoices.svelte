<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Training } from '../../../project/sort/features/heads.ts';

  let { training = $bindable(), children }: { training: Training; children?: Snippet } = $props();

  const LEARNED = {
    unsupervised: 'Self-supervised, from the images alone',
    supervised: 'Supervised, from your labels',
  };
  const PROJECTIONS = {
    pca: 'PCA',
    single: 'A projection trained with it (single-stage)',
    multi: 'A projection added afterwards (multi-stage)',
  };
</script>

<div>
  <label class="field">
    Training
    <select bind:value={training.learned}>
      {#each Object.entries(LEARNED) as [value, name] (value)}<option {value}>{name}</option>{/each}
    </select>
  </label>
  <label class="field">
    Reduction
    <select bind:value={training.projection}>
      {#each Object.entries(PROJECTIONS) as [value, name] (value)}<option {value}>{name}</option>{/each}
    </select>
  </label>
  {@render children?.()}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 240px), 1fr));
    gap: 12px;
  }
</style>
