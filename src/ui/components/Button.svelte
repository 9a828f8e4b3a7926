<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import { showsKeys } from './device.ts';
  import { matches, reaches } from './keys.ts';

  interface Props extends HTMLButtonAttributes {
    /** The first is shown on the button. */
    keys?: string[];
    look?: 'primary' | 'quiet' | 'danger' | 'icon';
    /** Every click of a quick run counts. Otherwise a double click counts once. */
    repeats?: boolean;
    children: Snippet;
  }

  let { keys = [], look, repeats = false, children, onclick, ...rest }: Props = $props();
  let element: HTMLButtonElement;

  function onkeydown(event: KeyboardEvent) {
    // Enter, held on a focused button, would press it again and again.
    if (event.key === 'Enter' && event.repeat && event.target === element && !repeats) event.preventDefault();
    if (!keys.some((key) => matches(event, key)) || !reaches(event, element) || rest.disabled) return;
    event.preventDefault();
    element.click();
  }
</script>

<svelte:window {onkeydown} />

<button
  bind:this={element}
  type="button"
  class={look}
  data-repeats={repeats || undefined}
  aria-keyshortcuts={keys.join(' ').replaceAll('Ctrl', 'Control') || undefined}
  onclick={(event) => {
    // After a mouse click, Enter and Space must go to the screen and not repeat this.
    if (event.detail > 0) element.blur();
    onclick?.(event);
  }}
  {...rest}
>
  {@render children()}
  {#if keys[0] && look !== 'icon' && showsKeys()}<kbd aria-hidden="true">{keys[0]}</kbd>{/if}
</button>

<style>
  button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    min-height: var(--control);
    max-width: 100%;
    padding: 0 var(--inset);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    font-weight: 500;
    white-space: nowrap;
    touch-action: manipulation;
  }
  button:hover:enabled {
    border-color: var(--muted);
  }
  button:disabled {
    opacity: 0.45;
    cursor: default;
  }
  .primary {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }
  .danger {
    color: var(--danger);
  }
  .quiet,
  .icon {
    border-color: transparent;
    background: none;
  }
  .icon {
    width: 36px;
    padding: 0;
    flex: none;
  }
  button[aria-pressed='true'] {
    background: var(--accent-soft);
    color: var(--accent);
  }
  kbd {
    min-width: 20px;
    padding: 0 5px;
    border: 1px solid color-mix(in srgb, currentColor 35%, transparent);
    border-radius: 4px;
    font: inherit;
    font-size: 0.75rem;
  }
</style>
