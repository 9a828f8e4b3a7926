<script lang="ts" module>
  /** It suits this person's eyes and these photos, so it lasts from pair to pair. */
  const lighting = $state({ brightness: 1, contrast: 1 });

  /** The CSS filter for the photos under comparison. */
  export const lightingFilter = (): string => `brightness(${lighting.brightness}) contrast(${lighting.contrast})`;
</script>

<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';

  const SLIDERS = [
    ['brightness', 'Brightness'],
    ['contrast', 'Contrast'],
  ] as const;
  let isOpen = $state(false);
  const isChanged = $derived(lighting.brightness !== 1 || lighting.contrast !== 1);
</script>

<Button look="quiet" keys={['L']} aria-pressed={isChanged} onclick={() => (isOpen = true)}>Light</Button>
{#if isOpen}
  <Dialog title="Light" size="corner" onclose={() => (isOpen = false)}>
    {#each SLIDERS as [slider, name] (slider)}
      <label>{name} <input type="range" min="0.5" max="3" step="0.1" bind:value={lighting[slider]} /></label>
    {/each}
    {#snippet actions()}
      <Button look="quiet" onclick={() => Object.assign(lighting, { brightness: 1, contrast: 1 })}>Reset</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  label {
    display: grid;
    grid-template-columns: 6em minmax(0, 1fr);
    align-items: center;
  }
</style>
