<script lang="ts">
  import { dropped, type Drop } from '../import/files.ts';

  let { label, onfiles }: { label: string; onfiles: (drop: Drop) => void } = $props();
  let hovering = $state(false);

  function ondragover(event: DragEvent) {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    hovering = true;
  }

  function ondrop(event: DragEvent) {
    hovering = false;
    const drop = event.dataTransfer && dropped(event.dataTransfer);
    if (!drop) return;
    event.preventDefault();
    onfiles(drop);
  }

  /** The event also fires between elements of the page. It has no related target only on leaving the window. */
  function ondragleave({ relatedTarget }: DragEvent) {
    if (!relatedTarget) hovering = false;
  }
</script>

<svelte:window {ondragover} {ondrop} {ondragleave} />

{#if hovering}<div>{label}</div>{/if}

<style>
  div {
    position: fixed;
    inset: 12px;
    z-index: 9;
    display: grid;
    place-items: center;
    border: 3px dashed var(--accent);
    border-radius: 18px;
    background: color-mix(in srgb, var(--accent-soft) 92%, transparent);
    font-size: 1.5rem;
    font-weight: 600;
    pointer-events: none;
  }
</style>
