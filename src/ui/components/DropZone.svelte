<script lang="ts">
  import type { Drop } from '../import/files.ts';
  import FilePickers from './FilePickers.svelte';

  let { onfiles }: { onfiles: (drop: Drop) => void } = $props();
</script>

<div class="zone stack">
  <h2>Drop a folder of images, or a zip</h2>
  <div class="row"><FilePickers verb="Choose" {onfiles} /></div>
  <p class="muted">
    Also EcoTaxa exports, IFCB bins, MorphoCluster projects and tables of labels.<br />Nothing is uploaded: your images
    stay on this device.
  </p>
</div>

<style>
  .zone {
    padding: clamp(24px, 6vh, 48px) 20px;
    border: 2px dashed var(--line);
    border-radius: 14px;
    background: var(--surface);
    text-align: center;
  }
  .row {
    justify-content: center;
  }
  p {
    font-size: 0.9rem;
  }
</style>
