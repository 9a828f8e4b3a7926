<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import BlobImage from '../components/BlobImage.svelte';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { appearanceOf } from './appearance.svelte.ts';
  import ObjectCells from './ObjectCells.svelte';
  import { score } from '../core/wording.ts';
  import { provenance } from './provenance.ts';
  import ScaleBar from './ScaleBar.svelte';
  import type { Selection } from './selection.svelte.ts';

  let { selection, onclose }: { selection: Selection; onclose: () => void } = $props();
  const session = getSession<'sort'>();
  const appearance = appearanceOf(session);
  const LARGEST_FIT = 8;
  let width = $state(0);
  let height = $state(0);
  let closer = $state(false);

  const image = $derived(selection.images[selection.cursor]);
  /** Asked for together, so that a picture never has another's scale bar. */
  async function describe(image: number) {
    const [picture, evidence] = await Promise.all([
      session.commands.imageDetails(image),
      session.commands.evidence(image),
    ]);
    return { image, ...picture, ...evidence };
  }
  const details = new Query(() => describe(image));

  function step(by: number) {
    selection.cursor = (selection.cursor + by + selection.images.length) % selection.images.length;
    closer = false;
  }

  async function startCluster() {
    const judgement = { selected: [image], seen: [image], clicks: 1 };
    onclose();
    const done = await session.run((commands) => commands.moveImages(judgement));
    if (done) await session.go('grow', done.result);
  }

  function centre(view: HTMLElement) {
    if (closer) view.scrollTo((view.scrollWidth - view.clientWidth) / 2, (view.scrollHeight - view.clientHeight) / 2);
  }
</script>

{#if details.value}
  {const shown = $derived(details.value)}
  {const fit = $derived(Math.min(LARGEST_FIT, width / shown.width, height / shown.height))}
  {const drawnWidth = $derived(Math.floor(shown.width * (closer ? Math.max(1, 2 * fit) : fit)))}
  <Dialog title={shown.path} size="full" {onclose}>
    <div class="sides">
      <div class="frame">
        <div class="view" bind:offsetWidth={width} bind:offsetHeight={height} {@attach centre}>
          <BlobImage
            blob={shown.blob}
            alt={shown.path}
            width={drawnWidth}
            onload={() => selection.seen.add(shown.image)}
          />
        </div>
        {#if shown.pixel && drawnWidth > 0}
          <ScaleBar millimetresPerPixel={(shown.pixel * shown.width) / drawnWidth} room={width / 3} />
        {/if}
      </div>
      {#if shown.cells.size > 0}<ObjectCells cells={shown.cells} first={appearance.choices.columns} />{/if}
    </div>
    {#snippet actions()}
      <Button look="icon" keys={['ArrowLeft']} repeats aria-label="Previous image" onclick={() => step(-1)}>
        <ChevronLeft />
      </Button>
      <Button look="icon" keys={['ArrowRight']} repeats aria-label="Next image" onclick={() => step(1)}>
        <ChevronRight />
      </Button>
      <p class="muted grow">
        {shown.width} × {shown.height} px ·
        {#if shown.cluster}
          in <a href="#{session.path('name', shown.cluster.id)}" onclick={onclose}>{shown.cluster.title}</a>,
          {provenance(shown.cluster)}
        {:else if shown.prediction}
          predicted as {shown.prediction.title} by “{shown.prediction.source}”, with a score of
          {score(shown.prediction.score)}
        {:else}unsorted{shown.isUnfamiliar ? ', and unfamiliar to the classifier' : ''}{/if}
      </p>
      <Button keys={['Z']} repeats aria-pressed={closer} onclick={() => (closer = !closer)}>Closer</Button>
      <Button
        keys={['X']}
        aria-pressed={selection.selected.has(image)}
        onclick={() => selection.toggle(selection.cursor)}
      >
        Select
      </Button>
      <Button keys={['C']} onclick={startCluster}>Start a cluster from this image</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  .sides {
    flex: 1;
    display: flex;
    gap: 14px;
    min-height: 0;
  }
  @media (orientation: portrait) {
    .sides {
      flex-direction: column;
    }
  }
  .frame {
    position: relative;
    flex: 1;
    display: flex;
    min-width: 0;
    min-height: 0;
  }
  .view {
    flex: 1;
    display: grid;
    min-height: 0;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--backdrop);
    filter: var(--picture-filter);
  }
  .view :global(img) {
    margin: auto;
  }
  p {
    flex-basis: 160px;
    overflow-wrap: anywhere;
  }
</style>
