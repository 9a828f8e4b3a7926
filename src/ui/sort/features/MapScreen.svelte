<script lang="ts">
  import type { MapView } from '../../../project/sort/features/map.ts';
  import Button from '../../components/Button.svelte';
  import Panel from '../../components/Panel.svelte';
  import Screen from '../../components/Screen.svelte';
  import AcceptButton from '../../grid/AcceptButton.svelte';
  import ImageGrid from '../../grid/ImageGrid.svelte';
  import { Selection } from '../../grid/selection.svelte.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import LabelButton from '../labels/LabelButton.svelte';
  import MapCanvas from './MapCanvas.svelte';

  const session = getSession<'sort'>();
  const made = new Query(() => session.commands.makeMap().then(() => true));
  let map = $state<MapCanvas>();
  let colourBy = $state<MapView['colourBy']>('label');
  let lassoing = $state(false);
  let selection = $state.raw<Selection>();

  async function onlasso(outline: [number, number][]) {
    const images = (await session.run((commands) => commands.lassoed(outline)))?.result;
    if (images?.length) selection = new Selection(images);
    else if (images) messages.note('There are no unsorted images in there.');
    lassoing = false;
  }

  /** On this grid, as on a page of growing, the person selects what does not belong. */
  function judgementOf(taken: Selection) {
    const belonging = [...taken.images].filter((image) => !taken.selected.has(image));
    return { ...taken.judgement(), selected: belonging, excluded: [...taken.selected] };
  }

  async function startCluster(taken: Selection) {
    const done = await session.run((commands) => commands.moveImages(judgementOf(taken)));
    if (done) await session.go('grow', done.result);
  }
</script>

{#if selection}
  {const taken = $derived(selection)}
  <Screen title="{count(taken.images.length, 'unsorted image')} from the map" hint="Select any that do not belong.">
    <ImageGrid selection={taken} />
    {#snippet actions()}
      <Button look="quiet" keys={['B']} onclick={() => (selection = undefined)}>Back to the map</Button>
      {#if taken.size < taken.images.length}
        <LabelButton selection={taken} judge={() => judgementOf(taken)} ondone={() => (selection = undefined)}>
          Label {taken.size > 0 ? 'the others' : 'all'} as…
        </LabelButton>
      {/if}
      <AcceptButton
        selection={taken}
        keys={['C']}
        disabled={taken.size === taken.images.length}
        onclick={() => startCluster(taken)}
      >
        Start a cluster of {count(taken.images.length - taken.size, 'image')}
      </AcceptButton>
    {/snippet}
  </Screen>
{/if}

{#if made.value}
  <!-- Hidden and not removed, so that the view is still there to come back to. -->
  <div style:display={selection ? 'none' : 'contents'}>
    <Screen
      title="Map"
      hint="Images that look alike lie together. Zoom in to see them, and lasso some to start a cluster."
    >
      {#snippet tools()}
        <select aria-label="Colour by" bind:value={colourBy}>
          <option value="label">Colour by label</option>
          <option value="status">Colour by status</option>
        </select>
      {/snippet}
      <MapCanvas bind:this={map} {colourBy} {lassoing} {onlasso} />
      {#snippet actions()}
        {#if !selection}
          <Button look="quiet" keys={['B']} onclick={() => session.go('images')}>Back to the images</Button>
          <Button keys={['V']} onclick={() => map?.takeView()}>Take what is in view</Button>
          <Button keys={['L']} aria-pressed={lassoing} onclick={() => (lassoing = !lassoing)}>Lasso</Button>
        {/if}
      {/snippet}
    </Screen>
  </div>
{:else}
  <Panel title={made.answered ? 'There is no map' : 'Drawing the map…'}>
    <a href="#{session.path('images')}">Back to the images</a>
  </Panel>
{/if}
