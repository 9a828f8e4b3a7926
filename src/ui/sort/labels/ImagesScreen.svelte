<script lang="ts">
  import type { View } from '../../../project/sort/labels/filtering.ts';
  import Banner from '../../components/Banner.svelte';
  import Button from '../../components/Button.svelte';
  import DropZone from '../../components/DropZone.svelte';
  import FilePickers from '../../components/FilePickers.svelte';
  import Panel from '../../components/Panel.svelte';
  import Screen from '../../components/Screen.svelte';
  import { showsKeys } from '../../components/device.ts';
  import type { Drop } from '../../import/files.ts';
  import ImageGrid from '../../grid/ImageGrid.svelte';
  import { Selection } from '../../grid/selection.svelte.ts';
  import TrueSizeButton from '../../grid/TrueSizeButton.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import FolderLabels from '../../import/FolderLabels.svelte';
  import ImportNotes from '../../import/ImportNotes.svelte';
  import LabelButton from './LabelButton.svelte';
  import ReportButton from '../../import/ReportButton.svelte';
  import MoveButton from './MoveButton.svelte';
  import NextButton from '../loop/NextButton.svelte';
  import RecipeChoice from '../features/RecipeChoice.svelte';
  import SourcesDialog from '../features/SourcesDialog.svelte';
  import ViewBar from './ViewBar.svelte';

  const session = getSession<'sort'>();
  let view = $state.raw<View>({ status: 'all' });
  let filtering = $state(false);
  let inspecting = $state(false);
  const narrowed = $derived(view.status !== 'all' || !!view.conditions?.length);
  const { images, embedded, next, jobs, recipe, settings } = $derived(session.overview);
  const importing = $derived(jobs.some(({ kind }) => kind === 'import'));
  /** The grid holds still during an import, and is not reset by a decision that cannot change it. */
  const contents = $derived.by(() => {
    const listable = importing ? Math.min(images, 1) : images;
    const followsDecisions = narrowed || view.order !== undefined;
    return followsDecisions ? `${listable} at ${session.time}` : `${listable}`;
  });
  const listed = new Query(
    () => session.commands.listImages(view),
    () => contents,
  );
  const selection = $derived(new Selection(listed.value));
  const onfiles = (drop: Drop) => session.add(drop);

  const cleanings = $derived.by(() => {
    const all = [...(settings.cleanings?.values() ?? [])];
    const hidden: string[] = [];
    if (all.some(({ footer }) => footer)) hidden.push('the scale bars');
    if (all.some(({ invert }) => invert)) hidden.push('the dark field');
    return hidden;
  });

  const hint = $derived.by(() => {
    if (importing) return 'They are being copied into this browser, so that the project outlives their folder.';
    if (recipe === 'imported')
      return `They use imported features${embedded < images ? `, which ${number(images - embedded)} of them lack` : ''}.`;
    if (embedded === images && !showsKeys()) return 'Choose an image to select it, or its magnifier to zoom.';
    if (embedded === images) return 'Click an image to select it, or point at it and press Z to zoom.';
    return 'Baleen is embedding them: describing each in numbers. You can start on the part that is done.';
  });

  function toggleFilters() {
    filtering = !filtering;
    view = { status: view.status };
  }

  async function startCluster() {
    const done = await session.run((commands) => commands.moveImages(selection.judgement()));
    if (done) await session.go('grow', done.result);
  }
</script>

<ImportNotes {importing} />
{#if cleanings.length > 0 && recipe !== 'imported'}
  <Banner>
    <span class="grow">Baleen keeps {cleanings.join(' and ')} from the model. You see the originals.</span>
    <Button look="quiet" onclick={() => (inspecting = true)}>Check</Button>
  </Banner>
{/if}
{#if inspecting}<SourcesDialog onclose={() => (inspecting = false)} />{/if}

{#if images === 0 && (importing || session.gathered !== undefined)}
  <Panel title="Reading your images…" />
{:else if images === 0}
  <Panel title="This project has no images yet"><DropZone {onfiles} /></Panel>
{:else}
  <Screen
    title={(narrowed && listed.value ? `${number(listed.value.length)} of ` : '') + count(images, 'image')}
    {hint}
  >
    {#snippet tools()}
      <select aria-label="Show" bind:value={() => view.status, (status) => (view = { ...view, status })}>
        <option value="all">All</option>
        <option value="unsorted">Unsorted</option>
        <option value="sorted">Sorted</option>
        <option value="seen">Sorted, seen</option>
        <option value="unseen">Sorted, unseen</option>
        <!-- A choice must not vanish from the menu while it narrows the grid. -->
        {#if session.overview.prediction || view.status === 'predicted' || view.status === 'unfamiliar'}
          <option value="predicted">Predicted</option>
          <option value="unfamiliar">Unfamiliar</option>
        {/if}
      </select>
      <Button look="quiet" aria-pressed={filtering} onclick={toggleFilters}>Filter</Button>
      <Button look="quiet" disabled={embedded === 0} onclick={() => session.go('images', 'map')}>Map</Button>
      <RecipeChoice />
      <TrueSizeButton />
    {/snippet}
    {#if filtering}<ViewBar bind:view />{/if}
    <ImageGrid {selection} />
    {#snippet actions()}
      {#if selection.size > 0}
        <span class="muted">{count(selection.size, 'image')} selected</span>
        <MoveButton {selection} />
        <Button keys={['C']} onclick={startCluster}>Start a cluster</Button>
        <LabelButton {selection} look="primary" />
      {:else}
        <FilePickers verb="Add" {onfiles} />
        {#if !importing}<ReportButton />{/if}
        {#if !importing}<FolderLabels kind="sort" />{/if}
        {#if next !== 'images'}<NextButton />{/if}
      {/if}
    {/snippet}
  </Screen>
{/if}
