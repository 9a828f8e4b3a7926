<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Panel from '../../components/Panel.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import NextButton from '../NextButton.svelte';
  import type { PairQueue } from './pair-queue.svelte.ts';
  import ReviewModes from './ReviewModes.svelte';

  let { mode, queue }: { mode?: 'grid' | 'bursts'; queue: PairQueue<unknown> } = $props();
  const session = getSession<'match'>();
  const { settings, next, searched } = $derived(session.overview);
</script>

{#if queue.isWaiting}
  <Panel title="Looking for matches">
    <p>The best pair appears here when the search ends.</p>
    <div class="row"><Button keys={['Enter']} onclick={queue.refresh}>Review the pairs so far</Button></div>
  </Panel>
{:else if settings.matching}
  <Panel title="Looking for matches"><p>The first pairs appear here as soon as they are found.</p></Panel>
{:else}
  <Panel title={searched ? 'No pairs are waiting here' : 'Nothing to review yet'}>
    <div class="row">
      {#if next === 'review'}
        <Button look="primary" keys={['Enter']} onclick={() => session.go('catalogue')}>See the catalogue</Button>
      {:else}<NextButton />{/if}
      {#if searched}<ReviewModes {mode} />{/if}
    </div>
  </Panel>
{/if}
