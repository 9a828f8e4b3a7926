<script lang="ts">
  import type { Animal } from '../../../project/match/identify/animals.ts';
  import Dialog from '../../components/Dialog.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import CropPicture from '../crops/CropPicture.svelte';
  import { animalName } from './wording.ts';

  interface Props {
    purpose: 'assign' | 'compare';
    /** The crop to assign or compare. A photo from outside the project has none. */
    crop?: string;
    oncompare: (animal: Animal) => unknown;
    /** Saves the assignment, and resolves to something if that worked. */
    save?: (work: () => Promise<unknown>) => Promise<unknown>;
    onclose: () => void;
  }

  const session = getSession<'match'>();
  let { purpose, crop, oncompare, save = (work) => session.run(work), onclose }: Props = $props();
  let text = $state('');
  const found = new Query(() => session.commands.findAnimals(text, purpose, crop));

  async function pick(animal: Animal) {
    if (purpose === 'compare') await oncompare(animal);
    else {
      const isSaved = await save(() => session.commands.assignToIndividual([crop!], animal.individual!.key));
      if (!isSaved) return;
      messages.note(`Assigned to ${animalName(animal)}`);
    }
    onclose();
  }

  /** Enter takes an animal only when the text leaves no doubt which. */
  async function onkeydown({ key, isComposing }: KeyboardEvent) {
    if (key !== 'Enter' || isComposing || !text.trim()) return;
    const { animals } = await session.commands.findAnimals(text, purpose, crop);
    const isNamed = animals[0]?.individual?.id.toLowerCase() === text.trim().toLowerCase();
    if (animals.length === 1 || isNamed) await pick(animals[0]);
  }
</script>

<Dialog title={purpose === 'assign' ? 'Assign to individual' : 'Compare with'} size="large" {onclose}>
  <input bind:value={text} aria-label="Id, name or file name" placeholder="Id, name or file name" {onkeydown} />
  {#if purpose === 'assign'}
    <p class="muted">For an animal that you know. It is recorded on your word, with no verdict on any pair.</p>
  {/if}
  <div class="animals" aria-busy={found.loading}>
    {#each found.value?.animals ?? [] as animal (animal.individual?.key ?? animal.crops[0].id)}
      {const { individual, crops } = $derived(animal)}
      <button class="plain" onclick={() => pick(animal)}>
        {#if crops.length > 0}<CropPicture crop={crops[0]} width={156} height={78} />{/if}
        <strong class="clip">{animalName(animal)}</strong>
        <span class="muted clip">
          {#if individual?.name}{individual.id} ·{/if}
          {individual ? count(crops.length, 'photo') : 'unidentified'}
        </span>
      </button>
    {/each}
  </div>
  {#if found.value}
    {const { animals, total } = $derived(found.value)}
    {#if total === 0}<p class="muted">{text ? 'Nothing goes by that.' : 'There is no other animal yet.'}</p>
    {:else if total > animals.length}<p class="muted">Type to find the other {number(total - animals.length)}.</p>{/if}
  {/if}
</Dialog>

<style>
  input {
    flex: none;
  }
  p {
    font-size: 0.9rem;
  }
  .animals {
    display: grid;
    grid-template-columns: repeat(auto-fill, 156px);
    justify-content: space-between;
    gap: 10px 8px;
  }
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: end;
    font-size: 0.85rem;
  }
  button:hover {
    color: var(--accent);
  }
</style>
