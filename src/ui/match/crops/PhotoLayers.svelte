<script lang="ts">
  import { compose, type Affine } from '../../../math/affine.ts';
  import { boxToPhoto, sizeOf } from '../../../math/box.ts';
  import type { Source } from '../../../project/core/machine.ts';
  import BlobImage from '../../components/BlobImage.svelte';
  import { cssMatrix } from './framing.ts';

  /** `transform` goes from the photo's pixels to those of the positioned parent. */
  let { sources, transform, alt }: { sources: Source[]; transform: Affine; alt: string } = $props();
</script>

{#each sources as { blob, covers } (blob)}
  {const size = $derived(sizeOf(covers))}
  <BlobImage
    {blob}
    {alt}
    {...size}
    style="position: absolute; top: 0; left: 0; transform-origin: 0 0; transform: {cssMatrix(
      compose(transform, boxToPhoto(covers, size)),
    )}"
  />
{/each}
