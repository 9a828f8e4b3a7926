<script lang="ts">
  import { untrack } from 'svelte';
  import type { CropCard, IndividualCard } from '../../../project/match/catalogue/cards.ts';
  import CardGrid from '../../components/CardGrid.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import PathText from '../../components/PathText.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import IndividualTile from './IndividualTile.svelte';
  import Portrait from './Portrait.svelte';
  import { isIndividual, onlyAnimal, searchAnimals, type AnimalCard } from './searching.ts';

  interface Props {
    title: string;
    about?: string;
    offers: (individual: IndividualCard) => boolean;
    /** Unidentified photos, which are offered after the individuals. */
    photos?: CropCard[];
    /** Closing the dialog is left to the caller. */
    onpick: (individual: IndividualCard) => void;
    onpickphoto?: (photo: CropCard) => void;
    onclose: () => void;
  }

  let { title, about, offers, photos = [], onpick, onpickphoto, onclose }: Props = $props();
  const session = getSession<'match'>();
  const listed = new Query(session.commands.listIndividuals, () => session.time);
  let search = $state('');
  const offered = $derived(listed.value ? [...listed.value.filter(offers), ...photos] : []);
  const found = $derived(searchAnimals(offered, search));
  const pick = (animal: AnimalCard) => (isIndividual(animal) ? onpick(animal) : onpickphoto?.(animal));

  /** Enter may come before the list does. */
  let entered = $state<string>();

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    entered = search;
  }

  $effect(() => {
    if (entered === undefined || !listed.answered) return;
    const only = entered === search && onlyAnimal(offered, search);
    entered = undefined;
    if (only) untrack(() => pick(only));
  });
</script>

<Dialog {title} size="large" {onclose}>
  <input
    type="search"
    aria-label="Find an individual"
    placeholder="Find an id, a name or a file"
    bind:value={search}
    {onkeydown}
  />
  {#if about}<p class="muted about">{about}</p>{/if}
  {#if found.length > 0}
    <div class="found">
      <CardGrid compact items={found}>
        {#snippet card(animal, width)}
          {#if isIndividual(animal)}
            <IndividualTile individual={animal} {width} onclick={() => pick(animal)} />
          {:else}
            <button class="plain photo" style:width="{width}px" onclick={() => pick(animal)}>
              <Portrait crop={animal} />
              <PathText path={animal.path} />
              <span class="muted about">unidentified</span>
            </button>
          {/if}
        {/snippet}
      </CardGrid>
    </div>
  {:else}
    <p class="muted" aria-busy={listed.loading}>
      {#if offered.length > 0}No individual fits that.{:else if listed.answered}There is no individual to choose.{/if}
    </p>
  {/if}
</Dialog>

<style>
  input {
    flex: none;
  }
  .about {
    font-size: 0.82rem;
  }
  .photo {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 2px;
    text-align: start;
  }
  .found {
    flex: 1;
    min-height: 0;
    display: flex;
    flex-direction: column;
    margin-inline: -4px;
  }
</style>
