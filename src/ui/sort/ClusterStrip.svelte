<script lang="ts">
  import type { ClusterSummary } from '../../project/sort/browsing.ts';
  import { getSession } from '../session.svelte.ts';
  import { number } from '../wording.ts';
  import Examples from './Examples.svelte';

  let { cluster, guess = false }: { cluster: ClusterSummary; guess?: boolean } = $props();
  const session = getSession<'sort'>();
</script>

<a href="#{session.path('name', cluster.id)}" title="Open {cluster.title}">
  {#if guess}
    <span class="guess">Looks like <strong class="clip">{cluster.title}</strong></span>
  {:else}
    <span><strong>{number(cluster.size)}</strong> so far</span>
  {/if}
  <Examples images={cluster.examples} side={68} />
</a>

<style>
  a {
    display: flex;
    align-items: center;
    gap: 12px;
    margin: 0 var(--gutter) 4px;
    padding: 6px 6px 6px 12px;
    border-radius: 10px;
    background: var(--accent-soft);
    color: inherit;
    font-size: 0.85rem;
    text-decoration: none;
  }
  .guess {
    max-width: min(220px, 40%);
  }
  strong {
    display: block;
    font-size: 1.1rem;
  }
</style>
