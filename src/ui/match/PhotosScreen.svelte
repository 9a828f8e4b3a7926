<script lang="ts">
  import type { Photo } from '../../project/match/photos.ts';
  import CardGrid from '../components/CardGrid.svelte';
  import DropZone from '../components/DropZone.svelte';
  import FilePickers from '../components/FilePickers.svelte';
  import Panel from '../components/Panel.svelte';
  import Screen from '../components/Screen.svelte';
  import type { Drop } from '../files.ts';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import ImportNotes from '../shell/ImportNotes.svelte';
  import { count } from '../wording.ts';
  import CropEditor from './CropEditor.svelte';
  import NextButton from './NextButton.svelte';
  import PhotoCard from './PhotoCard.svelte';
  import TableButton from './TableButton.svelte';

  const session = getSession<'match'>();
  const FILTERS: Record<string, (photo: Photo) => boolean> = {
    All: () => true,
    'Not cropped': ({ crops, aside }) => crops.length === 0 && !aside,
    'Set aside': ({ aside }) => aside,
  };
  let filter = $state('All');
  /** The photos to step through, fixed while the editor is open so that cropping one does not move the rest. */
  let editing = $state.raw<{ images: number[]; start: number }>();
  const { images, next, jobs } = $derived(session.overview);
  const importing = $derived(jobs.some(({ kind }) => kind === 'import'));
  const listed = new Query(session.commands.listPhotos, () => [images, session.time]);
  const photos = $derived((listed.value ?? []).filter(FILTERS[filter]));
  const onfiles = (drop: Drop) => session.add(drop);
</script>

<ImportNotes {importing} />

{#if images === 0 && (importing || session.gathered !== undefined)}
  <Panel title="Reading your photos…" />
{:else if images === 0}
  <Panel title="This project has no photos yet"><DropZone {onfiles} /></Panel>
{:else}
  <Screen
    title={count(images, 'photo')}
    hint="Matching works best on the animal alone. Click a photo to crop it, level it or set it aside."
  >
    {#snippet tools()}
      <select aria-label="Show" bind:value={filter}>
        {#each Object.keys(FILTERS) as name (name)}<option>{name}</option>{/each}
      </select>
    {/snippet}
    <CardGrid items={photos}>
      {#snippet card(photo, width)}
        <PhotoCard
          {photo}
          {width}
          onclick={() => (editing = { images: photos.map(({ image }) => image), start: photos.indexOf(photo) })}
        />
      {/snippet}
    </CardGrid>
    {#snippet actions()}
      <FilePickers verb="Add" {onfiles} />
      <TableButton table="boxes" />
      {#if next !== 'photos'}<NextButton />{/if}
    {/snippet}
  </Screen>
{/if}

{#if editing}<CropEditor {...editing} onclose={() => (editing = undefined)} />{/if}
