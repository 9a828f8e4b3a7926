<script lang="ts">
  import CardGrid from '../../components/CardGrid.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import IndividualTile from './IndividualTile.svelte';
  import { searchIndividuals } from './searching.ts';

  interface Props {
    title: string;
    /** The keys of individuals that are not offered. */
    exclude?: string[];
    /** Closing the dialog is left to the caller. */
    onpick: (key: string) => void;
    onclose: () => void;
  }

  let { title, exclude = [], onpick, onclose }: Props = $props();
  const session = getSession<'match'>();
  const listed = new Query(session.commands.listIndividuals, () => session.time);
  let search = $state('');
  const excluded = $derived(new Set(exclude));
  const offered = $derived((listed.value ?? []).filter(({ key }) => !excluded.has(key)));
  const found = $derived(searchIndividuals(offered, search));

  function pickFirst(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.isComposing || !search.trim() || found.length === 0) return;
    event.preventDefault();
    onpick(found[0].key);
  }
</script>

<Dialog {title} size="large" {onclose}>
  <input
    type="search"
    aria-label="Find an individual"
    placeholder="Find an id or a name"
    bind:value={search}
    onkeydown={pickFirst}
  />
  {#if found.length > 0}
    <div class="found">
      <CardGrid compact items={found}>
        {#snippet card(individual, width)}
          <IndividualTile {individual} {width} onclick={() => onpick(individual.key)} />
        {/snippet}
      </CardGrid>
    </div>
  {:else if listed.answered}
    <p class="muted">{offered.length > 0 ? 'No individual fits that.' : 'There is no individual to choose.'}</p>
  {/if}
</Dialog>

<style>
  input {
    flex: none;
  }
  .found {
    flex: 1;
    min-height: 0;
    display: flex;
    flex-direction: column;
    margin-inline: -4px;
  }
</style>
