<script lang="ts">
  import type { Snippet } from 'svelte';
  import { count, number } from '../core/wording.ts';

  /** A line of a list, unless there are no `names`. The children say what those lack. */
  let { names, noun, children }: { names: string[]; noun: string; children: Snippet } = $props();
  const SHOWN = 12;
</script>

{#if names.length > 0}
  <li>
    {count(names.length, noun)}
    {@render children()}
    <span class="muted">
      {names.slice(0, SHOWN).join(', ')}{#if names.length > SHOWN}, and {number(names.length - SHOWN)} more{/if}
    </span>
  </li>
{/if}

<style>
  span {
    display: block;
    font-size: 0.9rem;
    overflow-wrap: anywhere;
  }
</style>
