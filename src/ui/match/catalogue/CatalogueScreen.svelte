<script lang="ts">
  import Banner from '../../components/Banner.svelte';
  import Button from '../../components/Button.svelte';
  import CardGrid from '../../components/CardGrid.svelte';
  import Panel from '../../components/Panel.svelte';
  import PathText from '../../components/PathText.svelte';
  import Screen from '../../components/Screen.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import FolderLabels from '../../import/FolderLabels.svelte';
  import { count, number } from '../../core/wording.ts';
  import CropPicture from '../crops/CropPicture.svelte';
  import NextButton from '../NextButton.svelte';
  import { browsingIn } from './browsing.svelte.ts';
  import FilterBar from './FilterBar.svelte';
  import { fieldsOf, filtered, ORDERS, portraitFor } from './filters.ts';
  import IndividualTile from './IndividualTile.svelte';
  import PhotoDialog from './PhotoDialog.svelte';
  import PrefixDialog from './PrefixDialog.svelte';
  import PrintButton from './PrintButton.svelte';
  import { searchAnimals } from './searching.ts';
  import TableButton from '../exchange/TableButton.svelte';

  const session = getSession<'match'>();
  const { images, individuals: resighted } = $derived(session.overview);
  /** Photos stop being “not searched” when matching ends. */
  const matching = $derived(session.overview.settings.matching);
  const listed = new Query(session.commands.listCatalogue, () => [session.time, images, matching]);

  const OTHERS = {
    'no match yet': 'Photos with no match yet',
    'not searched': 'Not searched',
    'too poor': 'Too poor to match',
  };

  const browsing = browsingIn(session);
  const { showing, search, filter, order } = $derived(browsing);
  let opened = $state.raw<{ crops: string[]; start: number }>();
  let setsPrefix = $state(false);

  const {
    individuals: all,
    unmatched,
    duplicates,
  } = $derived(listed.value ?? { individuals: [], unmatched: [], duplicates: [] });
  const fields = $derived(fieldsOf(all));
  const found = $derived(searchAnimals(all.toSorted(ORDERS[order]), search));
  const individuals = $derived(filtered(found, fields, filter));
  const keys = $derived(individuals.map(({ key }) => key));
  const having = (wanted: string) => unmatched.filter(({ status }) => status === wanted);
  const photos = $derived(searchAnimals(having(showing), search));
  const title = $derived.by(() => {
    if (showing !== 'individuals') return `${count(photos.length, 'photo')} with no individual`;
    if (individuals.length < all.length) return `${number(individuals.length)} of ${count(all.length, 'individual')}`;
    if (all.length > resighted) return `${count(all.length, 'individual')}, ${number(resighted)} seen more than once`;
    return `${count(resighted, 'individual')} seen more than once`;
  });
  const hint = $derived(showing === 'individuals' ? '' : 'Click a photo to grade it, identify it or see its verdicts.');

  const choice = $derived(JSON.stringify([search, filter, order]));
  $effect.pre(() => browsing.follow(choice));
  $effect(() => {
    if (listed.value) browsing.keys = keys;
  });
</script>

{#if duplicates.length > 0}
  {const [{ a, b }] = $derived(duplicates)}
  {const others = $derived(
    duplicates.length > 1 ? `, and so may ${count(duplicates.length - 1, 'more pair')} of ids` : '',
  )}
  <Banner>
    <span class="grow">
      The known ids {a.individual?.id} and {b.individual?.id} may be one animal{others}.
    </span>
    <a href="#{session.path('review', `${a.id},${b.id}`)}">Compare them</a>
  </Banner>
{/if}

{#if listed.value}
  <Screen {title} {hint}>
    {#snippet tools()}
      <input
        type="search"
        aria-label="Find a name or photo"
        placeholder="Find an id or name"
        bind:value={browsing.search}
      />
      <select aria-label="Show" bind:value={browsing.showing}>
        <option value="individuals">Individuals</option>
        {#each Object.entries(OTHERS) as [value, name] (value)}<option {value}>
            {name} ({number(having(value).length)})
          </option>{/each}
      </select>
    {/snippet}

    {#if showing !== 'individuals'}
      <CardGrid items={photos}>
        {#snippet card(crop, width)}
          <button
            class="plain"
            style:width="{width}px"
            onclick={() => (opened = { crops: photos.map(({ id }) => id), start: photos.indexOf(crop) })}
          >
            <CropPicture {crop} {width} height={Math.round(width / 2)} />
            <span class="path muted"><PathText path={crop.path} /></span>
          </button>
        {/snippet}
      </CardGrid>
    {:else if all.length === 0}
      <Panel title="No animal has been identified yet"><div class="row"><NextButton /></div></Panel>
    {:else}
      <FilterBar individuals={found} {fields} {browsing} />
      {#if individuals.length === 0}<p class="none muted">No individual fits that.</p>{/if}
      {#key choice}
        <CardGrid compact items={individuals} bind:first={browsing.first}>
          {#snippet card(individual, width)}
            {const href = $derived(`#${session.path('catalogue', individual.key)}`)}
            <IndividualTile {individual} crop={portraitFor(individual, filter)} {width} {href} />
          {/snippet}
        </CardGrid>
      {/key}
    {/if}

    {#snippet actions()}
      <div class="sideways">
        {#if showing === 'individuals'}<PrintButton {keys} />{/if}
        <TableButton table="catalogue" />
        <FolderLabels kind="match" />
        <Button onclick={() => (setsPrefix = true)}>Id prefix…</Button>
      </div>
    {/snippet}
  </Screen>
{/if}

{#if opened}<PhotoDialog {...opened} onclose={() => (opened = undefined)} />{/if}
{#if setsPrefix}<PrefixDialog onclose={() => (setsPrefix = false)} />{/if}

<style>
  .path {
    display: block;
    font-size: 0.82rem;
  }
  .none {
    margin-top: 15vh;
    text-align: center;
  }
  .sideways {
    gap: 8px;
    margin-block: -4px;
    padding: 4px;
  }
</style>
