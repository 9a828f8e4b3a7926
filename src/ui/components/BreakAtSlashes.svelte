<script lang="ts">
  let { text }: { text: string } = $props();
</script>

<!-- Lets a long path wrap between its names, and not in the middle of one. -->
{#each text.split(/(?<=\/)/) as part, index (index)}{#if index > 0}<wbr />{/if}{part}{/each}
