<script lang="ts">
  import { VList } from 'virtua/svelte';
  import type { CropCard } from '../../../project/match/catalogue/cards.ts';
  import Banner from '../../components/Banner.svelte';
  import CardGrid from '../../components/CardGrid.svelte';
  import NameField from '../../components/NameField.svelte';
  import Panel from '../../components/Panel.svelte';
  import PathText from '../../components/PathText.svelte';
  import Screen from '../../components/Screen.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import FolderLabels from '../../import/FolderLabels.svelte';
  import { count, individualName, number } from '../../core/wording.ts';
  import CropPicture from '../crops/CropPicture.svelte';
  import NextButton from '../NextButton.svelte';
  import PhotoDialog from './PhotoDialog.svelte';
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
  const SHOWN_PHOTOS = 8;

  let showing = $state('individuals');
  let search = $state('');
  let opened = $state.raw<{ crops: string[]; start: number }>();

  const found = (...texts: string[]) => texts.some((text) => text.toLowerCase().includes(search.trim().toLowerCase()));
  const {
    individuals: all,
    unmatched,
    duplicates,
  } = $derived(listed.value ?? { individuals: [], unmatched: [], duplicates: [] });
  const individuals = $derived(
    all.filter((one) => found(individualName(one), one.id, ...one.aliases, ...one.crops.map(({ path }) => path))),
  );
  const having = (wanted: string) => unmatched.filter(({ status }) => status === wanted);
  const photos = $derived(having(showing).filter(({ path }) => found(path)));
  const title = $derived(
    all.length > resighted
      ? `${count(all.length, 'individual')}, ${number(resighted)} seen more than once`
      : `${count(resighted, 'individual')} seen more than once`,
  );
</script>

{#snippet picture(crop: CropCard, width: number, among: CropCard[])}
  <button
    class="plain"
    style:width="{width}px"
    onclick={() => (opened = { crops: among.map(({ id }) => id), start: among.indexOf(crop) })}
  >
    <CropPicture {crop} {width} height={Math.round(width / 2)} />
    <span class="path muted"><PathText path={crop.path} /></span>
  </button>
{/snippet}

{#if duplicates.length > 0}
  {const [{ a, b }] = $derived(duplicates)}
  {const others = $derived(duplicates.length > 1 ? `, and so may ${count(duplicates.length - 1, 'more pair')}` : '')}
  <Banner>
    <span class="grow">
      The known ids {a.individual?.id} and {b.individual?.id} may be one animal{others}.
    </span>
    <a href="#{session.path('review', `${a.id},${b.id}`)}">Compare them</a>
  </Banner>
{/if}

{#if listed.value}
  <Screen {title} hint="Confirmed pairs make individuals. Click a photo for its candidates, grades and verdicts.">
    {#snippet tools()}
      <input type="search" aria-label="Find a name or photo" placeholder="Find a name or photo" bind:value={search} />
      <select aria-label="Show" bind:value={showing}>
        <option value="individuals">Individuals</option>
        {#each Object.entries(OTHERS) as [value, name] (value)}<option {value}>
            {name} ({number(having(value).length)})
          </option>{/each}
      </select>
    {/snippet}

    {#if showing !== 'individuals'}
      <CardGrid items={photos}>{#snippet card(crop, width)}{@render picture(crop, width, photos)}{/snippet}</CardGrid>
    {:else if all.length === 0}
      <Panel title="No pair has been confirmed yet"><div class="row"><NextButton /></div></Panel>
    {:else}
      <div class="list">
        <VList data={individuals} getKey={({ id }) => id}>
          {#snippet children({ key, id, name, aliases, known, crops })}
            <section>
              <div class="words">
                <NameField
                  value={name}
                  label="Name of individual {id}"
                  placeholder="Name"
                  draftOf={(name) => ['describeIndividual', key, { name }]}
                />
                <a class="path" href="#{session.path('catalogue', crops[0]?.id ?? key)}">
                  {individualName({ id, name: '' })} · {count(crops.length, 'photo')}
                </a>
                {#if aliases.length > 0}
                  <span class="path muted">
                    {known.length > 1 ? 'Catalogued twice: also' : 'Was also'}
                    {aliases.join(', ')}
                  </span>
                {/if}
              </div>
              <div class="row crops">
                {#each crops.slice(0, SHOWN_PHOTOS) as crop (crop.id)}{@render picture(crop, 250, crops)}{/each}
              </div>
            </section>
          {/snippet}
        </VList>
      </div>
    {/if}

    {#snippet actions()}
      <TableButton table="catalogue" />
      <FolderLabels kind="match" />
    {/snippet}
  </Screen>
{/if}

{#if opened}<PhotoDialog {...opened} onclose={() => (opened = undefined)} />{/if}

<style>
  .list {
    flex: 1;
    min-height: 0;
  }
  section {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 8px 16px;
    padding: 10px var(--gutter);
    border-top: 1px solid var(--line);
  }
  .words {
    display: grid;
    gap: 4px;
  }
  .crops {
    flex: 1 1 260px;
  }
  .path {
    display: block;
    font-size: 0.82rem;
  }
</style>
