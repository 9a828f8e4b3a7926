<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Animal } from '../../../project/match/identify/animals.ts';
  import Button from '../../components/Button.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import Pane from './Pane.svelte';
  import { animalName } from './wording.ts';

  /** `place` is which of the animal's crops is shown. */
  let { animal, place, onflip }: { animal: Animal; place: number; onflip: (place: number) => void } = $props();
  const { commands } = getSession<'match'>();
  const { length } = $derived(animal.crops);
  const crop = $derived(animal.crops[place]);
  const id = $derived(crop.id);
  // If the crop has just gone, this is about to leave the screen too.
  const source = $derived(commands.cropSource(id).catch(() => undefined));
  const facts = $derived([animal.individual ? crop.path : 'unidentified', crop.date, crop.place].filter(Boolean));
</script>

<Pane {source} box={crop.box} alt={crop.path}>
  <span class="grow clip"><strong>{animalName(animal)}</strong> <span class="muted">· {facts.join(' · ')}</span></span>
  {#if length > 1}
    <Button
      look="icon"
      keys={['←', 'ArrowLeft']}
      repeats
      aria-label="Previous photo"
      onclick={() => onflip((place + length - 1) % length)}
    >
      <ChevronLeft size={18} />
    </Button>
    {place + 1} of {length}
    <Button
      look="icon"
      keys={['→', 'ArrowRight']}
      repeats
      aria-label="Next photo"
      onclick={() => onflip((place + 1) % length)}
    >
      <ChevronRight size={18} />
    </Button>
  {/if}
</Pane>
