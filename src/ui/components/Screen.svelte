<script lang="ts">
  import type { Snippet } from 'svelte';
  import BreakAtSlashes from './BreakAtSlashes.svelte';

  interface Props {
    title: string;
    hint?: string;
    /** Takes the hint's place, and stays however small the screen is. */
    caution?: string;
    /** What is shown is about to be replaced. */
    busy?: boolean;
    tools?: Snippet;
    children: Snippet;
    actions?: Snippet;
  }

  let { title, hint, caution, busy = false, tools, children, actions }: Props = $props();
</script>

<div class="screen" aria-busy={busy}>
  <header class="row">
    <div class="words">
      <h1><BreakAtSlashes text={title} /></h1>
      {#if caution}<p>{caution}</p>{:else if hint}<p class="muted hint">{hint}</p>{/if}
    </div>
    {#if tools}<div class="row tools">{@render tools()}</div>{/if}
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
    overflow: hidden auto;
  }
  header {
    padding: 12px var(--gutter);
  }
  .words {
    flex: 1 1 320px;
    min-width: 0;
  }
  h1,
  p {
    overflow-wrap: anywhere;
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
  @media (width < 700px), (height < 500px) {
    header {
      gap: 2px 8px;
      padding-block: 4px;
    }
    .words {
      flex-basis: auto;
    }
    h1 {
      font-size: 1rem;
      line-height: 1.25;
    }
    p {
      font-size: 0.8rem;
      line-height: 1.25;
    }
    /* One sentence of help at a time is all that there is room for. */
    :global(main:has(:not([hidden]) > .introduction)) .hint {
      display: none;
    }
    .tools {
      --control: 32px;
      gap: 0 4px;
      font-size: 0.85rem;
    }
    .tools > :global(:is(input, select)) {
      min-height: 32px;
      max-width: 170px;
    }
    footer {
      gap: 4px;
      padding-block: 4px;
      font-size: 0.85rem;
    }
  }
</style>
