<script lang="ts">
  import type { PairView } from '../../project/match/pair-view.ts';
  import Banner from '../components/Banner.svelte';
  import { getSession } from '../session.svelte.ts';
  import { VERDICTS } from '../wording.ts';

  let { view }: { view: PairView } = $props();
  const session = getSession<'match'>();
  const { chain, votes, expected, verdict, sides } = $derived(view);
  const ids = $derived(new Set(sides.map(({ standing, individual }) => standing === 'catalogued' && individual?.id)));
</script>

{#if chain}
  <Banner problem>
    <span>
      <strong>Contradiction.</strong>
      {chain.join(' = ')}, yet the first and the last cannot be one animal. This pair is the weakest link.
    </span>
  </Banner>
{:else if votes.length > 0}
  <Banner><span>{votes.map(([person, said]) => `${person}: ${VERDICTS[said] ?? said}`).join(' · ')}</span></Banner>
{:else if ids.size === 2 && !ids.has(false)}
  <Banner><span>The catalogue has these as two animals, {[...ids].join(' and ')}.</span></Banner>
{:else if !verdict && expected !== undefined && expected < 1}
  <Banner>
    <span class="grow">
      Going by your verdicts, the next 50 pairs hold less than one match. More review is unlikely to pay.
    </span>
    <a href="#{session.path('catalogue')}">See the catalogue</a>
  </Banner>
{/if}
