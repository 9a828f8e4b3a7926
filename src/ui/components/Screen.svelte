<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    hint?: string;
    /** What is shown is about to be replaced. */
    busy?: boolean;
    tools?: Snippet;
    children: Snippet;
    actions?: Snippet;
  }

  let { title, hint, busy = false, tools, children, actions }: Props = $props();
</script>

<div class="screen" aria-busy={busy}>
  <header class="row">
    <div class="words">
      <h1 class="clip">{title}</h1>
      {#if hint}<p class="muted">{hint}</p>{/if}
    </div>
    {@render tools?.()}
  </header>
  {@render children()}
  {#if actions}<footer class="row">{@render actions()}</footer>{/if}
</div>

<style>
  .screen {
    flex: 1;
    min-height: 0;
    display: flex;
    flex-direction: column;
  }
  header {
    padding: 12px var(--gutter);
  }
  .words {
    flex: 1 1 320px;
    min-width: 0;
  }
  p {
    font-size: 0.9rem;
  }
  footer {
    justify-content: center;
    padding: 10px var(--gutter);
    border-top: 1px solid var(--line);
    background: var(--surface);
  }
</style>
