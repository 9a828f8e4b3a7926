<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Answer } from '../../../project/sort/labels/answering.ts';
  import type { ClusterSummary, ImageDetails } from '../../../project/sort/labels/browsing.ts';
  import BlobImage from '../../components/BlobImage.svelte';
  import Button from '../../components/Button.svelte';
  import Screen from '../../components/Screen.svelte';
  import { isSmallScreen } from '../../components/device.ts';
  import ClusterLine from './ClusterLine.svelte';
  import LabelDialog from './LabelDialog.svelte';

  interface Props {
    title: string;
    hint: string;
    busy: boolean;
    image: number;
    picture: ImageDetails;
    choices: { cluster: ClusterSummary; key: string; caption?: string }[];
    onanswer: (truth?: Answer) => void;
    /** The way out. */
    children: Snippet;
  }

  let { title, hint, busy, image, picture, choices, onanswer, children }: Props = $props();
  let picking = $state(false);

  function answer(truth?: Answer) {
    picking = false;
    if (!busy) onanswer(truth);
  }
</script>

<Screen {title} {hint} {busy}>
  <div class="sides">
    <div class="picture" data-audited={image}>
      <BlobImage
        blob={picture.blob}
        alt="The image to label"
        style="max-width: {6 * picture.width}px; max-height: {6 * picture.height}px"
      />
    </div>
    <div class="choices">
      {#each choices as { cluster, key, caption } (cluster.id)}
        {#if caption}<p class="muted">{caption}</p>{/if}
        <Button keys={[key]} onclick={() => answer(cluster.id)}>
          <ClusterLine {cluster} side={isSmallScreen() ? 44 : 72} />
        </Button>
      {/each}
    </div>
  </div>
  {#snippet actions()}
    <Button keys={['O']} onclick={() => (picking = true)}>Another label…</Button>
    <Button keys={['0']} onclick={() => answer()}>No label fits</Button>
    {@render children()}
  {/snippet}
</Screen>
{#if picking}
  <LabelDialog title="Which label is right?" onpick={(label) => answer({ label })} onclose={() => (picking = false)} />
{/if}

<style>
  .sides {
    flex: 1;
    min-height: 0;
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    gap: 14px;
    padding: 0 var(--gutter) 14px;
  }
  @media (width < 800px) {
    .sides {
      grid-template: minmax(30%, 1fr) minmax(0, auto) / minmax(0, 1fr);
    }
  }
  .picture {
    position: relative;
    border-radius: var(--radius);
    background: var(--backdrop);
  }
  .picture :global(img) {
    position: absolute;
    inset: 0;
    filter: var(--picture-filter);
    width: 100%;
    height: 100%;
    margin: auto;
    object-fit: contain;
  }
  .choices {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 8px;
    overflow-y: auto;
  }
  .choices :global(button) {
    flex-direction: row-reverse;
    height: 86px;
    gap: 14px;
    text-align: start;
  }
  @media (width < 700px), (height < 500px) {
    .sides {
      gap: 6px;
      padding-bottom: 6px;
    }
    .choices {
      gap: 4px;
      font-size: 0.85rem;
    }
    .choices :global(button) {
      height: 52px;
    }
  }
</style>
