<script lang="ts">
  import { VList } from 'virtua/svelte';
  import type { CropCard } from '../../project/match/catalogue.ts';
  import CardGrid from '../components/CardGrid.svelte';
  import NameField from '../components/NameField.svelte';
  import Panel from '../components/Panel.svelte';
  import Screen from '../components/Screen.svelte';
  import { messages } from '../messages.svelte.ts';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count, individualName, number } from '../wording.ts';
  import CropPicture from './CropPicture.svelte';
  import NextButton from './NextButton.svelte';
  import VerdictsDialog from './VerdictsDialog.svelte';

  const session = getSession<'match'>();
  const { images } = $derived(session.overview);
  const listed = new Query(session.commands.listCatalogue, () => [session.time, images]);
  let showing = $state<'individuals' | 'unmatched'>('individuals');
  let search = $state('');
  let opened = $state.raw<CropCard>();

  const found = (...texts: string[]) => texts.some((text) => text.toLowerCase().includes(search.trim().toLowerCase()));
  const individuals = $derived(
    (listed.value?.individuals ?? []).filter((one) => found(individualName(one), ...one.crops.map(({ path }) => path))),
  );
  const unmatched = $derived((listed.value?.unmatched ?? []).filter(({ path }) => found(path)));
</script>

{#snippet picture(crop: CropCard, width: number)}
  <button class="plain" style:width="{width}px" onclick={() => (opened = crop)}>
    <CropPicture {crop} {width} height={Math.round(width / 2)} />
    <span class="path clip muted">{crop.path}</span>
  </button>
{/snippet}

{#if listed.value}
  <Screen
    title="{count(listed.value.individuals.length, 'individual')} seen more than once"
    hint="Confirmed pairs make individuals. Click a photo to see, or change, its verdicts."
  >
    {#snippet tools()}
      <input type="search" aria-label="Find a name or photo" placeholder="Find a name or photo" bind:value={search} />
      <select aria-label="Show" bind:value={showing}>
        <option value="individuals">Individuals</option>
        <option value="unmatched">Photos with no match yet ({number(listed.value?.unmatched.length ?? 0)})</option>
      </select>
    {/snippet}
    {#if showing === 'unmatched'}
      <CardGrid items={unmatched} card={picture} />
    {:else if listed.value.individuals.length === 0}
      <Panel title="No pair has been confirmed yet"><div class="row"><NextButton /></div></Panel>
    {:else}
      <div class="list">
        <VList data={individuals} getKey={({ number }) => number}>
          {#snippet children({ number, name, crops })}
            <section>
              <div class="words">
                <NameField
                  value={name}
                  label="Name of individual {number}"
                  placeholder="Name"
                  onrename={(typed) => session.commands.nameIndividual(crops[0].id, typed).catch(messages.problem)}
                />
                <span class="path muted">Individual {number} · {count(crops.length, 'photo')}</span>
              </div>
              <div class="row crops">
                {#each crops as crop (crop.id)}{@render picture(crop, 250)}{/each}
              </div>
            </section>
          {/snippet}
        </VList>
      </div>
    {/if}
  </Screen>
{/if}

{#if opened}<VerdictsDialog crop={opened} onclose={() => (opened = undefined)} />{/if}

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
