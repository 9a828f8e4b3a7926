<script lang="ts">
  import type { Occasion } from '../../../matching/capture-histories.ts';
  import Figures from '../../components/Figures.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import type { CensusChoice } from './census.svelte.ts';

  let { census, unidentified }: { census: CensusChoice; unidentified: number } = $props();
  const session = getSession<'match'>();
  /** Below this many recaptures the estimate tends to be too low. */
  const FEWEST_RECAPTURES = 7;

  const asked = new Query(
    () => session.commands.estimateAbundance(census.current).catch(({ message }: Error) => message),
    () => session.time,
  );
  const result = $derived(typeof asked.value === 'object' ? asked.value : undefined);

  function nameOf({ from, to }: Occasion): string {
    const year = from.slice(0, 4);
    return from === `${year}-01-01` && to === `${year}-12-31` ? year : `${from} to ${to}`;
  }

  function choose(side: number, index: number) {
    const { occasions, chosen } = result!;
    census.change({ compared: chosen.with(side, index).map((i) => occasions[i].from) });
  }
</script>

<div class="row">
  {#each result?.chosen ?? [] as index, side (side)}
    {#if side > 0}and{/if}
    <select aria-label="{side ? 'Second' : 'First'} occasion" bind:value={() => index, (index) => choose(side, index)}>
      {#each result!.occasions as occasion, i (i)}
        <option value={i} disabled={i === result!.chosen[1 - side]}>{nameOf(occasion)}</option>
      {/each}
    </select>
  {/each}
  <a href="#{session.path('export', 'histories')}">Change the occasions</a>
</div>
{#if !result}
  <p class="muted">{asked.value}</p>
{:else}
  {const { first, second, both, abundance } = $derived(result)}
  {#if abundance}
    <Figures
      figures={[
        [number(abundance.estimate), 'animals, by Chapman’s estimate'],
        [`${number(abundance.low)} to ${number(abundance.high)}`, '95% interval'],
      ]}
    />
  {/if}
  <p role="status">
    {count(first, 'animal')} on the first occasion, {number(second)} on the second, and {number(both)} on both.
    {#if !abundance}With none seen on both, there is no estimate.
    {:else if both < FEWEST_RECAPTURES}With so few seen on both, the estimate is uncertain and tends to be too low.{/if}
  </p>
  {#if abundance && unidentified > 0}
    <p class="caution">
      The estimate is probably too low. It leaves out {count(unidentified, 'photo')} with no individual, which may show animals
      that were seen only once. Identify them, or count them with the box above.
    </p>
  {/if}
  <p class="muted">
    It assumes that no animal was born, died, arrived or left between the occasions, that each was as likely to be
    photographed as any other, and that marks did not change and no match was missed.
  </p>
{/if}

<style>
  .caution {
    padding: 10px 14px;
    border-radius: var(--radius);
    background: var(--danger-soft);
  }
</style>
