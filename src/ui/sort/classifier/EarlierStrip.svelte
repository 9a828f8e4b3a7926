<script lang="ts">
  import { isSmallScreen } from '../../components/device.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import SavedExamples from './SavedExamples.svelte';

  let { label }: { label: string } = $props();
  const session = getSession<'sort'>();
  const examples = new Query(() => session.commands.earlierExamples(label));
</script>

<!-- It keeps its height while the examples load, so that the grid below does not move. -->
{#if examples.loading || examples.value?.length}
  <div>
    <span>In the earlier work</span>
    <SavedExamples examples={examples.loading ? [] : (examples.value ?? [])} side={isSmallScreen() ? 36 : 68} />
  </div>
{/if}

<style>
  div {
    display: flex;
    align-items: center;
    gap: 12px;
    margin: 0 var(--gutter) 4px;
    padding: 6px 6px 6px 12px;
    border-radius: 10px;
    background: var(--accent-soft);
    font-size: 0.85rem;
  }
</style>
