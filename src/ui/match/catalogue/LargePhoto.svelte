<script lang="ts">
  import Star from '@lucide/svelte/icons/star';
  import { clamp } from 'es-toolkit';
  import { sizeOf } from '../../../math/box.ts';
  import type { IndividualCard } from '../../../project/match/catalogue/cards.ts';
  import Button from '../../components/Button.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import Portrait from './Portrait.svelte';
  import { VIEW_NAMES } from '../crops/grade-names.ts';
  import { dotted } from './wording.ts';

  let { individual, onopen }: { individual: IndividualCard; onopen: (crop: string) => void } = $props();
  const session = getSession<'match'>();
  const { key, best, crops, portraits } = $derived(individual);
  let picked = $state<string>();
  const crop = $derived(crops.find(({ id }) => id === picked) ?? portraits.at(0));

  /** The frame has the best photo's shape, within limits, and keeps it while the others are looked through. */
  const ratio = $derived.by(() => {
    const { width, height } = portraits[0] ? sizeOf(portraits[0].box) : { width: 4, height: 1 };
    return clamp(width / height, 1.9, 3.6);
  });

  function toggleBest(id: string) {
    picked = id;
    return session.run((commands) => commands.describeIndividual(key, { best: id === best ? '' : id }));
  }
</script>

{#if crop}
  <figure>
    <button class="plain large" aria-label="Open {crop.path}" onclick={() => onopen(crop.id)}>
      <Portrait {crop} {ratio} />
    </button>
    <figcaption>
      <span class="grow muted">
        {dotted(crop.view && VIEW_NAMES[crop.view], crop.date, crop.place, crop.credit && `Photo: ${crop.credit}`) ||
          crop.path}
      </span>
      <Button look="quiet" keys={['P']} aria-pressed={crop.id === best} onclick={() => toggleBest(crop.id)}>
        <Star size={16} fill={crop.id === best ? 'currentColor' : 'none'} />
        {#if crop.id === best}Best photo{:else if crop.id === portraits[0].id}Proposed as best{:else}Choose as best{/if}
      </Button>
    </figcaption>
  </figure>
  {#if crops.length > 1}
    <div class="sideways">
      {#each crops as one (one.id)}
        <button
          class="plain small"
          aria-label="Show {one.path}"
          aria-pressed={one === crop}
          onclick={() => (picked = one.id)}
        >
          <Portrait crop={one} />
        </button>
      {/each}
    </div>
  {/if}
{:else}
  <Portrait {ratio} />
{/if}

<style>
  figure {
    margin: 0;
  }
  .large {
    display: block;
    width: 100%;
    cursor: zoom-in;
  }
  figcaption {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-top: 4px;
    font-size: 0.87rem;
  }
  .sideways {
    --cover: var(--page);
    gap: 8px;
    margin-inline: -3px;
    padding: 4px 3px;
    scrollbar-width: thin;
  }
  .small {
    width: clamp(84px, 10vw, 128px);
    border-radius: 6px;
  }
  .small[aria-pressed='true'] {
    box-shadow: 0 0 0 2px var(--accent);
  }
</style>
