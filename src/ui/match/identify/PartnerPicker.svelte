<script lang="ts">
  import type { CropCard, IndividualCard } from '../../../project/match/catalogue/cards.ts';
  import type { Animal } from '../../../project/match/identify/animals.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import IndividualPicker from '../catalogue/IndividualPicker.svelte';
  import { fullName } from '../catalogue/wording.ts';
  import { canPartner, likeViewFirst } from './partners.ts';

  interface Props {
    purpose: 'assign' | 'compare';
    /** The crop to assign or compare. A photo from outside the project has none. */
    crop?: CropCard;
    oncompare: (animal: Animal) => unknown;
    /** Saves the assignment, and resolves to something if that worked. */
    save?: (work: () => Promise<unknown>) => Promise<unknown>;
    onclose: () => void;
  }

  const session = getSession<'match'>();
  let { purpose, crop, oncompare, save = (work) => session.run(work), onclose }: Props = $props();
  const loose = new Query(async () => (purpose === 'compare' ? session.commands.listUnidentified() : []));
  const photos = $derived(loose.value?.filter((photo) => canPartner(crop, [photo])));

  async function compare(animal: Animal) {
    await oncompare(animal);
    onclose();
  }

  function compareWith(individual: IndividualCard) {
    return compare({ individual, crops: likeViewFirst(individual, crop) });
  }

  async function assign(individual: IndividualCard) {
    if (!(await save(() => session.commands.assignToIndividual([crop!.id], individual.key)))) return;
    messages.note(`Assigned to ${fullName(individual)}`);
    onclose();
  }
</script>

{#if purpose === 'assign'}
  <IndividualPicker
    title="Assign to individual"
    about="For an animal that you know. {crop?.path} joins it on your word, with no verdict on any pair."
    offers={({ crops }) => canPartner(crop, crops)}
    onpick={assign}
    {onclose}
  />
{:else}
  <IndividualPicker
    title="Compare with"
    offers={({ crops }) => crops.length > 0 && canPartner(crop, crops)}
    {photos}
    onpick={compareWith}
    onpickphoto={(photo) => compare({ crops: [photo] })}
    {onclose}
  />
{/if}
