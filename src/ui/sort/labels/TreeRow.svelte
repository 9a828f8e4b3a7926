<script lang="ts">
  import Flag from '@lucide/svelte/icons/flag';
  import NameField from '../../components/NameField.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import Examples from './Examples.svelte';
  import { ROW_HEIGHTS, type Placed } from './tree-layout.ts';

  let { node, indent, lit, onenter }: { node: Placed; indent: number; lit: boolean; onenter: () => void } = $props();
  const session = getSession<'sort'>();
  const { id, kind, name, size, cluster } = $derived(node.data);
  /** The field has room for the nearest named branch alone. */
  const above = $derived(
    node.parent
      ?.ancestors()
      .find(({ data }) => data.name)
      ?.data.name.split('/')
      .at(-1),
  );
</script>

<div
  class={['line', kind, { lit }]}
  data-node={id}
  style:top="{node.down - ROW_HEIGHTS[kind] / 2}px"
  style:height="{ROW_HEIGHTS[kind]}px"
  style:padding-left="{indent}px"
>
  <div class="words">
    <NameField
      value={name}
      label={cluster ? `Name of cluster ${cluster.number}` : `Name of the branch ${name}`}
      placeholder={above ? `${above}/…` : 'Name'}
      draftOf={(typed) => [cluster ? 'renameCluster' : 'renameBranch', id, typed]}
      {onenter}
    />
    <span class="muted clip">
      {cluster ? `Cluster ${cluster.number}` : count(node.leaves().length, 'cluster')} · {count(size, 'image')}
      {#if cluster?.flagged}<Flag size={13} aria-label="Flagged" />{/if}
    </span>
  </div>
  {#if cluster}
    <a href="#{session.path('name', id)}" aria-label="Open {cluster.title}" draggable="false">
      <Examples images={cluster.examples} side={72} />
    </a>
  {/if}
</div>

<style>
  .line {
    position: absolute;
    inset-inline: 0;
    display: flex;
    align-items: center;
    gap: 14px;
    padding-right: var(--gutter);
  }
  .lit {
    background: var(--accent-soft);
  }
  .words {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
    width: min(230px, 42vw);
  }
  .branch .words {
    display: flex;
    align-items: center;
    gap: 14px;
    width: auto;
    min-width: 0;
    font-weight: 600;
  }
  span {
    font-size: 0.85rem;
    font-weight: 400;
  }
  a {
    flex: 1;
    display: flex;
    min-width: 0;
    border-radius: 6px;
  }
  a:hover {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
</style>
