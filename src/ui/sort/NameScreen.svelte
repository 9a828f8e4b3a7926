<script lang="ts">
  import Flag from '@lucide/svelte/icons/flag';
  import { VList } from 'virtua/svelte';
  import Screen from '../components/Screen.svelte';
  import { messages } from '../messages.svelte.ts';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count, number, titleOf } from '../wording.ts';
  import AllDone from './AllDone.svelte';
  import { matching } from './cluster-filter.ts';
  import Examples from './Examples.svelte';
  import NameField from '../components/NameField.svelte';

  const session = getSession<'sort'>();
  const clusters = new Query(session.commands.listClusters, () => session.time);
  let search = $state('');
  const shown = $derived(matching(clusters.value ?? [], search));
  const { unnamed } = $derived(session.overview);

  /** Not through `session.run`, which would drop a name typed while the last is being saved. */
  const rename = (id: string, name: string) => session.commands.renameCluster(id, name).catch(messages.problem);

  function focusAfter(index: number) {
    document.querySelector<HTMLInputElement>(`[data-cluster="${shown[index + 1]?.number}"] input`)?.select();
  }
</script>

{#if clusters.value?.length}
  <Screen
    title="{count(clusters.value.length, 'cluster')}{unnamed > 0 ? `, ${number(unnamed)} without a name` : ''}"
    hint="Type a name and press Enter. Clusters may share one. Click a cluster’s images to open it."
  >
    {#snippet tools()}
      <input type="search" aria-label="Find a cluster" placeholder="Find a cluster" bind:value={search} />
    {/snippet}
    <div class="list">
      <VList data={shown} getKey={({ id }) => id}>
        {#snippet children(cluster, index)}
          <div class="cluster" data-cluster={cluster.number}>
            <div class="words">
              <NameField
                value={cluster.name}
                label="Name of cluster {cluster.number}"
                placeholder="Name"
                onrename={(name) => rename(cluster.id, name)}
                onenter={() => focusAfter(index)}
              />
              <span class="muted">
                Cluster {cluster.number} · {count(cluster.size, 'image')}
                {#if cluster.flagged}<Flag size={13} aria-label="Flagged" />{/if}
              </span>
            </div>
            <a href="#{session.path('name', cluster.id)}" aria-label="Open {titleOf(cluster)}">
              <Examples images={cluster.examples} side={80} />
            </a>
          </div>
        {/snippet}
      </VList>
    </div>
  </Screen>
{:else if clusters.answered}
  <AllDone title="There are no clusters to name yet" />
{/if}

<style>
  .list {
    flex: 1;
    min-height: 0;
  }
  .cluster {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 16px;
    padding: 8px var(--gutter);
    border-top: 1px solid var(--line);
  }
  .words {
    display: grid;
    gap: 4px;
  }
  span {
    font-size: 0.85rem;
  }
  a {
    flex: 1 1 260px;
    display: flex;
    min-width: 0;
    border-radius: 6px;
  }
  a:hover {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
</style>
