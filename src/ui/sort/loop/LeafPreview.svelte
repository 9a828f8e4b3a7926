<script lang="ts">
  import Button from '../../components/Button.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';

  let { minSamples, size = $bindable() }: { minSamples?: number; size: number } = $props();
  const session = getSession<'sort'>();
  let preview = $state.raw<{ counts: number[]; stamp: string }>();
  const stamp = $derived([minSamples, session.time, session.overview.embedded].join());
  const counts = $derived(preview?.stamp === stamp ? preview.counts : undefined);

  async function build() {
    const asked = stamp;
    const done = await session.run((commands) => commands.previewLeaves(minSamples ? { minSamples } : {}));
    if (done) preview = { counts: done.result, stamp: asked };
  }
</script>

<div class="row">
  {#if counts}
    <input
      class="grow"
      type="range"
      aria-label="Preview of the minimum size"
      min="2"
      max={counts.length - 1}
      bind:value={size}
    />
    <output>{size in counts ? count(counts[size], 'cluster') : ''}</output>
  {:else}
    <Button disabled={session.busy} onclick={build}>Preview the number of clusters</Button>
  {/if}
</div>

<style>
  div {
    margin-bottom: 12px;
  }
  output {
    width: 8em;
    font-weight: 600;
  }
</style>
