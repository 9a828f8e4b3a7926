<script lang="ts">
  import type { HTMLImgAttributes } from 'svelte/elements';

  let { blob, alt, ...rest }: { blob: Blob } & HTMLImgAttributes = $props();

  function source(image: HTMLImageElement) {
    const url = URL.createObjectURL(blob);
    image.src = url;
    return () => URL.revokeObjectURL(url);
  }
</script>

<img {alt} draggable="false" {...rest} {@attach source} />
