<script lang="ts">
  import { untrack } from 'svelte';
  import type { Individual } from '../../../matching/record/individual.ts';
  import type { CropCard } from '../../../project/match/catalogue/cards.ts';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import PhotoSet from './PhotoSet.svelte';
  import { dotted } from './wording.ts';

  interface Props {
    /** All the individual's crops. */
    crops: CropCard[];
    leaving: CropCard[];
    onsplit: () => void;
    onclose: () => void;
  }

  let { crops, leaving, onsplit, onclose }: Props = $props();
  const session = getSession<'match'>();
  const ids = untrack(() => leaving.map(({ id }) => id));
  const preview = new Query(() => session.commands.previewSplit(ids));
  const staying = $derived(crops.filter(({ id }) => !ids.includes(id)));

  function aboutOf({ aliases, sex, birthYear, status, notes }: Individual): string {
    const also = aliases.length > 0 && `also ${aliases.join(', ')}`;
    return dotted(also, sex, birthYear && `born ${birthYear}`, status, notes && 'with notes');
  }
</script>

{#snippet side(verb: string, photos: CropCard[], individual?: Individual)}
  <section>
    <p>
      {verb}
      {#if individual}as <strong>{dotted(individual.id, individual.name)}</strong>{:else}with <strong>
          no id
        </strong>{/if}
    </p>
    <p class="muted">
      {dotted(count(photos.length, 'photo'), individual ? aboutOf(individual) : 'to be identified again')}
    </p>
    <PhotoSet crops={photos} />
  </section>
{/snippet}

{#if preview.value}
  <Dialog title="Split this individual in two?" size="wide" {onclose}>
    <div class="sides">
      {@render side('Staying', staying, preview.value.staying)}
      {@render side('Leaving', leaving, preview.value.leaving)}
    </div>
    {#snippet actions()}<Button look="primary" keys={['S', 'Enter']} onclick={onsplit}>Split</Button>{/snippet}
  </Dialog>
{/if}

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: clamp(6px, 1.2vw, 14px);
  }
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 4px;
    padding: var(--inset);
    border: 2px solid var(--line);
    border-radius: 12px;
  }
  .muted {
    font-size: 0.85rem;
  }
</style>
