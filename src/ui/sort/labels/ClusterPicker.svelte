<script lang="ts">
  import { VList } from 'virtua/svelte';
  import type { ClusterSummary } from '../../../project/sort/labels/browsing.ts';
  import Dialog from '../../components/Dialog.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { matching } from './cluster-filter.ts';
  import ClusterLine from './ClusterLine.svelte';

  interface Props {
    title: string;
    except?: string;
    onpick: (cluster: ClusterSummary) => void;
    onclose: () => void;
  }

  let { title, except, onpick, onclose }: Props = $props();
  const clusters = new Query(getSession<'sort'>().commands.listClusters);
  let search = $state('');
  const shown = $derived(matching(clusters.value ?? [], search).filter(({ id }) => id !== except));

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || shown.length !== 1) return;
    event.preventDefault();
    onpick(shown[0]);
  }
</script>

<Dialog {title} size="large" {onclose}>
  <input
    type="search"
    aria-label="Find a cluster"
    placeholder="Find by name or number"
    bind:value={search}
    {onkeydown}
  />
  {#if clusters.answered && shown.length === 0}<p class="muted">No other cluster matches.</p>{/if}
  <VList data={shown} getKey={({ id }) => id}>
    {#snippet children(cluster)}
      <button class="plain" onclick={() => onpick(cluster)}>
        <ClusterLine {cluster} />
      </button>
    {/snippet}
  </VList>
</Dialog>

<style>
  button {
    display: flex;
    width: 100%;
    padding: 5px 8px;
    border-radius: var(--radius);
    outline-offset: -2px;
  }
  button:hover {
    background: var(--accent-soft);
  }
</style>
