<script lang="ts">
  import BlobImage from '../../components/BlobImage.svelte';

  let { examples, side }: { examples: Blob[]; side: number } = $props();
</script>

<span style:height="{side}px">
  {#each examples as blob (blob)}<BlobImage {blob} alt="" width={side} height={side} />{/each}
</span>

<style>
  span {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    overflow: hidden;
  }
  span :global(img) {
    border-radius: 6px;
    background: var(--backdrop);
    object-fit: contain;
  }
</style>
