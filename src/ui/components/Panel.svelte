<script lang="ts">
  import type { Snippet } from 'svelte';
  import BreakAtSlashes from './BreakAtSlashes.svelte';

  let { title, wide = false, children }: { title: string; wide?: boolean; children?: Snippet } = $props();
</script>

<div class="centre">
  <section class={['stack', { wide }]}>
    <h1><BreakAtSlashes text={title} /></h1>
    {@render children?.()}
  </section>
</div>

<style>
  .centre {
    flex: 1;
    display: grid;
    padding: var(--gutter);
    overflow: auto;
  }
  section {
    grid-template-columns: minmax(0, 1fr);
    width: min(100%, 620px);
    margin: auto;
    padding: clamp(18px, 4vw, 32px);
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--surface);
  }
  .wide {
    width: min(100%, 780px);
  }
  h1 {
    font-size: 1.4rem;
    overflow-wrap: anywhere;
  }
</style>
