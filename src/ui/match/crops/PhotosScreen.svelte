<script lang="ts">
  import type { Photo } from '../../../project/match/crops/photos.ts';
  import Banner from '../../components/Banner.svelte';
  import Button from '../../components/Button.svelte';
  import CardGrid from '../../components/CardGrid.svelte';
  import DropZone from '../../components/DropZone.svelte';
  import FilePickers from '../../components/FilePickers.svelte';
  import Panel from '../../components/Panel.svelte';
  import Screen from '../../components/Screen.svelte';
  import type { Drop } from '../../import/files.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import ImportNotes from '../../import/ImportNotes.svelte';
  import { count } from '../../core/wording.ts';
  import CropEditor from './CropEditor.svelte';
  import NextButton from '../NextButton.svelte';
  import PhotoCard from './PhotoCard.svelte';
  import TableButton from '../exchange/TableButton.svelte';

  const session = getSession<'match'>();
  const FILTERS: Record<string, (photo: Photo) => boolean> = {
    All: () => true,
    'Not cropped': ({ crops, aside }) => crops.length === 0 && !aside,
    'Found by Baleen': ({ proposed }) => proposed,
    'Set aside': ({ aside }) => aside,
  };
  let filter = $state('All');
  /** The photos to step through, fixed while the editor is open so that cropping one does not move the rest. */
  let editing = $state.raw<{ images: number[]; start: number }>();
  const { images, next, jobs, proposed, corrections, finderIsMissing, matchedWhole, settings } = $derived(
    session.overview,
  );
  const importing = $derived(jobs.some(({ kind }) => kind === 'import'));
  const finding = $derived(jobs.some(({ kind }) => kind === 'find'));
  /** While animals are being found, the list is fetched again only after this many new boxes. */
  const BOXES_PER_REFRESH = 16;
  const boxesFound = $derived(finding ? Math.floor(proposed / BOXES_PER_REFRESH) : proposed);
  const listed = new Query(session.commands.listPhotos, () => [images, session.time, boxesFound]);
  const photos = $derived((listed.value ?? []).filter(FILTERS[filter]));
  const onfiles = (drop: Drop) => session.add(drop);
</script>

<ImportNotes {importing} />
{#if settings.options.mask === false && images > 0}
  <Banner>
    <span class="grow">Photos with no box are matched whole, water and all.</span>
    <Button look="quiet" onclick={() => session.run((commands) => commands.setFinding(true))}>Find the animals</Button>
  </Banner>
{:else if finderIsMissing}
  <Banner>
    <span class="grow">
      Finding the animals needs a download of 31 MB, once. Until then, photos with no box are matched whole.
    </span>
    <Button look="quiet" onclick={() => session.run((commands) => commands.setFinding(true))}>Try again</Button>
  </Banner>
{:else if matchedWhole > 0}
  <Banner>
    <span class="grow">
      Matched with water and all: {count(matchedWhole, 'photo')}. Finding the animals is more accurate, but needs
      matching again.
    </span>
    <Button look="quiet" onclick={() => session.run((commands) => commands.setFinding(true))}>Find the animals</Button>
  </Banner>
{:else if corrections > 0 && proposed > 0 && !finding}
  <Banner>
    <span class="grow">
      Baleen can learn from the {corrections === 1 ? 'box' : `${corrections} boxes`} that you drew, and redo its own.
    </span>
    <Button
      look="quiet"
      title="The photos then need matching again"
      onclick={() => session.run((commands) => commands.findAgain())}
    >
      Find again
    </Button>
  </Banner>
{/if}

{#if images === 0 && (importing || session.gathered !== undefined)}
  <Panel title="Reading your photos…" />
{:else if images === 0}
  <Panel title="This project has no photos yet"><DropZone {onfiles} /></Panel>
{:else}
  <Screen
    title={count(images, 'photo')}
    hint="Dashed boxes are Baleen’s. Drag over an animal to fix a wrong one, or click a photo to level it or set it aside."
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
