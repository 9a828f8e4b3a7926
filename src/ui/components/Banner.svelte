<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import { banners, type Urgency } from './banners.svelte.ts';
  import Button from './Button.svelte';

  interface Props {
    problem?: boolean;
    /** Decides which of several banners is shown. A problem comes before all. */
    urgency?: Urgency;
    onshown?: () => void;
    children: Snippet;
  }

  let { problem = false, urgency = 'note', onshown, children }: Props = $props();
  const id = Symbol();
  const level = $derived(problem ? 'problem' : urgency);
  const isShown = $derived(banners.isShown(id));

  // Before the screen is laid out, so that a grid measures the room that it will really have.
  $effect.pre(() => banners.add(id, level));
  $effect(() => {
    if (isShown) onshown?.();
  });
</script>

<div class={['row', { problem }]} role={problem ? 'alert' : undefined} hidden={!isShown} data-banner>
  {@render children()}
  {#if isShown && banners.count > 1}
    <span class="others">
      <Button look="quiet" repeats aria-label="Next notice" title="Next notice" onclick={() => banners.showNext()}>
        <span class="position">{banners.position + 1} of {banners.count}</span><ChevronRight size={14} />
      </Button>
    </span>
  {/if}
</div>

<style>
  div {
    padding: 3px var(--gutter);
    flex: none;
    min-height: 42px;
    background: var(--accent-soft);
    font-size: 0.9rem;
    font-variant-numeric: tabular-nums;
  }
  div[hidden] {
    display: none;
  }
  .others {
    --inset: 2px;
    flex: none;
    margin-left: auto;
    color: var(--muted);
  }
  .problem {
    background: var(--danger-soft);
  }
  @media (width < 700px), (height < 500px) {
    div {
      --control: 28px;
      flex-wrap: nowrap;
      gap: 6px;
      min-height: 30px;
      padding-block: 1px;
      font-size: 0.8rem;
      line-height: 1.25;
    }
    div > :global(:is(a, button)) {
      flex: none;
    }
  }
  @media (width < 700px) {
    .position {
      display: none;
    }
    div:has(.others) {
      --inset: 4px;
    }
  }
</style>
