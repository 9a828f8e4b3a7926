<script lang="ts">
  import type { PairView } from '../../../project/match/review/pair-view.ts';
  import Banner from '../../components/Banner.svelte';
  import Button from '../../components/Button.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { VERDICTS } from '../../core/wording.ts';
  import type { PairQueue } from './pair-queue.svelte.ts';

  interface Props {
    view: PairView;
    queue: PairQueue<PairView>;
    /** The person asked for this very pair. */
    isChosen: boolean;
  }

  let { view, queue, isChosen }: Props = $props();
  const session = getSession<'match'>();
  const { chain, votes, isExhausted, verdict, sides } = $derived(view);
  /** The ids that an imported catalogue gives the two photos. */
  const knownIds = $derived(
    sides.flatMap(({ status, individual }) => (status === 'catalogued' ? [individual?.id] : [])),
  );
  const best = new Query(
    async () => (queue.isOutdated && !isChosen ? session.commands.nextPair() : undefined),
    () => queue.progress,
  );
  const isOvertaken = $derived.by(() => {
    const pair = best.value;
    return !!pair && queue.isOutdated && sides.some(({ id }) => id !== pair.a && id !== pair.b);
  });
</script>

{#if chain}
  <Banner problem>
    <span>
      <strong>Contradiction.</strong>
      {chain.join(' = ')}, yet the first and the last cannot be one animal. This pair is the weakest link.
    </span>
  </Banner>
{:else if votes.length > 0}
  <Banner urgency="caution">
    <span>{votes.map(([person, said]) => `${person}: ${VERDICTS[said] ?? said}`).join(' · ')}</span>
  </Banner>
{:else if knownIds.length === 2 && knownIds[0] !== knownIds[1]}
  <Banner urgency="caution"><span>The catalogue has these as two animals, {knownIds.join(' and ')}.</span></Banner>
{:else if isOvertaken}
  <Banner urgency="caution">
    <span class="grow">Matching has found a likelier pair. It comes after this one.</span>
    <Button look="quiet" onclick={queue.refresh}>Show it now</Button>
  </Banner>
{:else if !verdict && isExhausted && !queue.isOutdated}
  <Banner>
    <span class="grow">
      Going by your verdicts, the next 50 pairs hold less than one match. More review is unlikely to pay.
    </span>
    <a href="#{session.path('catalogue')}">See the catalogue</a>
  </Banner>
{/if}
