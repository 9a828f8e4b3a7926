<script lang="ts">
  import type { ClusterSummary } from '../../../project/sort/labels/browsing.ts';
  import PathText from '../../components/PathText.svelte';
  import { isSmallScreen } from '../../components/device.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { number } from '../../core/wording.ts';
  import Examples from '../labels/Examples.svelte';

  let { cluster, guess = false }: { cluster: ClusterSummary; guess?: boolean } = $props();
  const session = getSession<'sort'>();
</script>

<a href="#{session.path('name', cluster.id)}" title="Open {cluster.title}">
  {#if guess}
    <span class="guess">Looks like <strong><PathText path={cluster.title} /></strong></span>
  {:else}
    <span><strong>{number(cluster.labelSize)}</strong> so far</span>
  {/if}
  <Examples images={cluster.examples} side={isSmallScreen() ? 36 : 68} />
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
    max-width: min(320px, 50%);
  }
  strong {
    display: block;
    font-size: 1.1rem;
  }
  @media (width < 700px), (height < 500px) {
    a {
      gap: 8px;
      margin-bottom: 2px;
      padding: 3px 3px 3px 8px;
      font-size: 0.75rem;
      line-height: 1.2;
    }
    strong {
      font-size: 0.9rem;
    }
  }
</style>
