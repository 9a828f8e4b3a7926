<script lang="ts">
  import { untrack } from 'svelte';
  import type { Photo } from '../../../project/match/crops/photos.ts';
  import Button from '../../components/Button.svelte';
  import FilePickers from '../../components/FilePickers.svelte';
  import Screen from '../../components/Screen.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import { Selection } from '../../grid/selection.svelte.ts';
  import TableButton from '../exchange/TableButton.svelte';
  import NextButton from '../NextButton.svelte';
  import CropEditor from './CropEditor.svelte';
  import { FILTERS, framesOf, isUnmeasured, ORDERS, sharpnessOf, SIDES } from './photo-lists.ts';
  import PhotoGrid from './PhotoGrid.svelte';
  import SelectionActions from './SelectionActions.svelte';

  let { finding }: { finding: boolean } = $props();
  const session = getSession<'match'>();
  const HINTS = {
    photos: 'Dashed boxes are Baleen’s. Drag over an animal to fix one, click a photo to edit it, or tick several.',
    selecting: 'Click, Shift+click or drag to select more.',
    side: 'These seem to face one way. Select all, untick any that do not, and give their view with Describe.',
    bursts: 'These frames were taken seconds apart, or look alike. Check that each burst shows only one animal.',
  };
  const SHOWN = { ...FILTERS, ...SIDES };
  /** While animals are being found, the list is fetched again only after this many new boxes, or a hundredth of all. */
  const BOXES_PER_REFRESH = 16;

  let filter = $state<keyof typeof SHOWN | 'Bursts'>('All');
  let order = $state<keyof typeof ORDERS>('Name');
  /** The photos to step through, fixed while the editor is open so that cropping one does not move the rest. */
  let editing = $state.raw<{ images: number[]; start: number }>();

  const { images, next, jobs, proposed, unsearched } = $derived(session.overview);
  const perRefresh = $derived(finding ? Math.max(BOXES_PER_REFRESH, images / 100) : 1);
  const boxesFound = $derived(Math.floor(proposed / perRefresh));
  const measuring = $derived(jobs.some(({ kind }) => kind === 'measure'));
  const isSearched = $derived(unsearched === 0);
  let measurings = $state(0);
  /** A short job can begin and end between two overviews, so those that this screen starts are counted too. */
  const measured = $derived(`${measuring} ${measurings}`);
  const listed = new Query(session.commands.listPhotos, () => [images, session.time, finding, boxesFound, measured]);
  const bursts = new Query(session.commands.listBursts, () => [images, session.time, finding, isSearched, measured]);

  const ordered = $derived(ORDERS[order](listed.value ?? []));
  const frames = $derived(filter === 'Bursts' ? framesOf(ordered, bursts.value ?? []) : undefined);
  const photos = $derived(
    filter === 'Bursts' ? Array.from(frames!.values(), ({ photo }) => photo) : ordered.filter(SHOWN[filter]),
  );
  const spare = $derived(photos.filter(({ image }) => frames?.get(image)?.burst.spare.includes(image)));
  const showsSharpness = $derived(filter === 'Bursts' || order.endsWith('first'));

  let earlier = new Selection();
  /** It outlasts a change of order, and never holds a photo that is not listed. */
  const selection = $derived.by(() => {
    const shown = Uint32Array.from(photos, ({ image }) => image);
    earlier = untrack(() => earlier.over(shown));
    return earlier;
  });
  const selected = $derived(selection.size > 0 ? photos.filter(({ image }) => selection.selected.has(image)) : []);

  // Boxes that are still being found would have to be measured again.
  $effect(() => {
    const waiting = showsSharpness && !finding ? photos.filter(isUnmeasured) : [];
    if (waiting.length === 0 || untrack(() => measuring)) return;
    const asked = session.commands.measureSharpness(waiting.map(({ image }) => image));
    asked.then(() => measurings++, messages.problem);
  });

  function noteOn(photo: Photo): string {
    const sharpness = sharpnessOf(photo);
    if (showsSharpness) return sharpness === undefined ? '' : `Sharpness ${Math.round(100 * sharpness)}`;
    return order === 'Time' ? `${photo.facts.date ?? 'No date'} ${photo.facts.time ?? ''}` : '';
  }

  function select(chosen: Photo[]) {
    for (const { image } of chosen) selection.selected.add(image);
  }

  async function setSpareAside() {
    const ids = spare.map(({ graded }) => graded[0].id);
    const done = await session.run((commands) => commands.describePhotos(ids, { aside: true }));
    if (done) messages.note(`Set aside ${count(ids.length, 'photo')}`);
  }
</script>

<Screen
  title={filter === 'All' ? count(images, 'photo') : `${number(photos.length)} of ${count(images, 'photo')}`}
  hint={HINTS[selected.length > 0 ? 'selecting' : frames ? 'bursts' : filter in SIDES ? 'side' : 'photos']}
>
  {#snippet tools()}
    <select aria-label="Show" bind:value={filter}>
      {#each Object.keys(FILTERS) as name (name)}<option>{name}</option>{/each}
      {#each Object.entries(SIDES) as [name, isShown] (name)}
        {#if filter === name || ordered.some(isShown)}<option>{name}</option>{/if}
      {/each}
      <option value="Bursts">Bursts ({number(bursts.value?.length ?? 0)})</option>
    </select>
    <select aria-label="Order" bind:value={order}>
      {#each Object.keys(ORDERS) as name (name)}<option>{name}</option>{/each}
    </select>
    <Button look="quiet" keys={['Ctrl+A']} onclick={() => select(photos)}>Select all</Button>
  {/snippet}
  <PhotoGrid
    {photos}
    {selection}
    {frames}
    {noteOn}
    onopen={(start) => (editing = { images: photos.map(({ image }) => image), start })}
  />
  {#snippet actions()}
    {#if selected.length > 0}
      <SelectionActions photos={selected} onclear={() => selection.reset()} />
    {:else if spare.length > 0}
      <Button keys={['O']} onclick={() => select(spare)}>Select the others</Button>
      <Button look="primary" keys={['K']} onclick={setSpareAside}>
        Keep the best, set {number(spare.length)} aside
      </Button>
    {:else}
      <FilePickers verb="Add" onfiles={(drop) => session.add(drop)} />
      <TableButton table="boxes" />
      {#if next !== 'photos'}<NextButton />{/if}
    {/if}
  {/snippet}
</Screen>

{#if editing}<CropEditor {...editing} onclose={() => (editing = undefined)} />{/if}

<style>
  @media (width < 700px) {
    select {
      width: 116px;
    }
  }
</style>
