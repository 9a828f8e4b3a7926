<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Occasion } from '../../../matching/capture-histories.ts';
  import Button from '../../components/Button.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import type { CensusChoice } from './census.svelte.ts';

  let { census }: { census: CensusChoice } = $props();
  const session = getSession<'match'>();
  const usual = new Query(session.commands.usualOccasions, () => session.time);
  const occasions = $derived(census.current.occasions ?? usual.value ?? []);

  const edit = (i: number, part: Partial<Occasion>) =>
    census.change({ occasions: occasions.with(i, { ...occasions[i], ...part }) });
</script>

{#each occasions as occasion, i (i)}
  <div class="occasion">
    <input
      type="date"
      aria-label="First day of occasion {i + 1}"
      bind:value={() => occasion.from, (from) => edit(i, { from })}
    />
    to
    <input
      type="date"
      aria-label="Last day of occasion {i + 1}"
      bind:value={() => occasion.to, (to) => edit(i, { to })}
    />
    <Button
      look="icon"
      aria-label="Remove occasion {i + 1}"
      onclick={() => census.change({ occasions: occasions.toSpliced(i, 1) })}
    >
      <X size={17} />
    </Button>
  </div>
{/each}
<div class="row">
  <Button onclick={() => census.change({ occasions: [...occasions, { from: '', to: '' }] })}>Add an occasion</Button>
  {#if census.current.occasions}
    <Button look="quiet" onclick={() => census.change({ occasions: undefined })}>One for each year</Button>
  {/if}
</div>

<style>
  .occasion {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  /* On a phone, the years would otherwise be cut off. */
  @media (max-width: 420px) {
    .occasion {
      gap: 3px;
    }

    input {
      padding-inline: 4px 0;
      font-size: 13px;
    }
  }
</style>
