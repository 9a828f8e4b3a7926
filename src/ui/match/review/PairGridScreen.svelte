<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { SvelteSet } from 'svelte/reactivity';
  import type { PairCard } from '../../../project/match/review/reviewing.ts';
  import Button from '../../components/Button.svelte';
  import Screen from '../../components/Screen.svelte';
  import { toggleMember } from '../../components/sets.ts';
  import { showsKeys } from '../../components/device.ts';
  import { matches, reaches } from '../../components/keys.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import CropPicture from '../crops/CropPicture.svelte';
  import NoPairs from './NoPairs.svelte';
  import { PairQueue } from './pair-queue.svelte.ts';
  import ReviewModes from './ReviewModes.svelte';

  let { queue }: { queue: 'best' | 'bursts' } = $props();
  const session = getSession<'match'>();
  const PAIRS = 6;
  const GAP = 8;
  const PADDING = 6;
  /** A row of pairs needs this height for the marks to be made out. */
  const LOWEST_ROW = 100;
  const mode = $derived(queue === 'best' ? 'grid' : 'bursts');
  const keyOf = ({ a, b }: PairCard) => `${a.id},${b.id}`;
  /** Unticked pairs get no verdict, and stay out of later grids until the screen is left. */
  const unticked = new SvelteSet<string>();
  let passed = $state.raw<string[]>([]);
  let element = $state<HTMLElement>();
  let width = $state(0);
  let height = $state(0);

  const waiting: PairQueue<PairCard[]> = new PairQueue(session, async () => {
    if (waiting.isWaiting) return;
    const left = passed;
    const pairs = await session.commands.nextPairs(queue, PAIRS + left.length);
    const fresh = pairs.filter((pair) => !left.includes(keyOf(pair))).slice(0, PAIRS);
    return fresh.length > 0 ? fresh : undefined;
  });
  const { query } = waiting;
  const columns = $derived(width > 700 ? 2 : 1);
  const rows = $derived(Math.max(1, Math.min(PAIRS / columns, Math.floor(height / LOWEST_ROW))));
  /** Only the pairs that fit are shown, and only those are confirmed. */
  const shown = $derived(width > 0 ? (query.value ?? []).slice(0, rows * columns) : []);
  const ticked = $derived(shown.filter((pair) => !unticked.has(keyOf(pair))));
  const size = $derived({
    width: Math.floor(((width - 24 - GAP * columns) / columns - 3 * PADDING - 4) / 2),
    height: Math.floor(height / rows) - GAP - 2 * PADDING - 4,
  });

  const toggle = (pair: PairCard) => toggleMember(unticked, keyOf(pair));

  const hint = $derived.by(() => {
    const reason = queue === 'bursts' ? 'These look like one moment, so only one of each was matched. ' : '';
    const how = showsKeys() ? ': click it, or press its number' : '';
    return `${reason}Untick any pair that you are not sure of${how}.`;
  });

  function onkeydown(event: KeyboardEvent) {
    const pair = shown.find((_, index) => matches(event, String(index + 1)));
    if (pair && element && reaches(event, element)) toggle(pair);
  }

  async function confirm() {
    if (query.loading) return;
    const verdicts = ticked.map(({ a, b }) => ({ a: a.id, b: b.id, verdict: 'same' as const }));
    if (verdicts.length > 0) {
      const saved = await session.run((commands) => commands.judge(verdicts));
      if (!saved) return;
      const { heldBack } = saved.result;
      if (heldBack > 0)
        messages.note(
          `${count(heldBack, 'pair')} would merge two individuals. Review those one at a time, to see both.`,
        );
    }
    passed = [...unticked];
  }
</script>

<svelte:window {onkeydown} />

{#if query.value}
  <Screen
    title={queue === 'best' ? 'The surest pairs' : 'Copies and bursts'}
    {hint}
    busy={session.busy || query.loading}
  >
    {#snippet tools()}<ReviewModes {mode} />{/snippet}
    <div
      bind:this={element}
      class="pairs"
      bind:offsetWidth={width}
      bind:offsetHeight={height}
      style:gap="{GAP}px"
      style:--columns={columns}
    >
      {#each shown as pair, index (keyOf(pair))}
        {const on = $derived(!unticked.has(keyOf(pair)))}
        <div class="cell">
          <button
            class="plain"
            role="checkbox"
            aria-checked={on}
            style:gap="{PADDING}px"
            style:padding="{PADDING}px"
            onclick={() => toggle(pair)}
          >
            <CropPicture crop={pair.a} {...size} />
            <CropPicture crop={pair.b} {...size} />
            <span class="tick">
              {index + 1}{#if on}<Check size={15} strokeWidth={3} />{/if}
            </span>
          </button>
          <a href="#{session.path('review', keyOf(pair))}">Look closer</a>
        </div>
      {/each}
    </div>
    {#snippet actions()}
      <Button look="primary" keys={['A']} onclick={confirm}>
        {ticked.length > 0 ? `Confirm ${count(ticked.length, 'pair')} as the same` : 'Show the next pairs'}
      </Button>
    {/snippet}
  </Screen>
{:else if query.answered}
  <NoPairs {mode} queue={waiting} />
{/if}

<style>
  .pairs {
    flex: 1;
    min-height: 100px;
    display: grid;
    grid-template-columns: repeat(var(--columns), auto);
    place-content: start center;
    overflow: hidden auto;
  }
  .cell {
    position: relative;
  }
  button {
    display: flex;
    border: 2px solid var(--line);
    border-radius: 10px;
    background: var(--surface);
  }
  button[aria-checked='true'] {
    border-color: var(--accent);
  }
  .tick,
  a {
    position: absolute;
    display: flex;
    align-items: center;
    gap: 4px;
    padding: 2px 8px;
    background: var(--surface);
    font-size: 0.85rem;
  }
  .tick {
    top: 0;
    left: 0;
    border: 2px solid var(--line);
    border-radius: 10px 0;
    font-weight: 600;
  }
  [aria-checked='true'] .tick {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--on-accent);
  }
  a {
    right: 2px;
    bottom: 2px;
    border-radius: 8px 0;
  }
</style>
