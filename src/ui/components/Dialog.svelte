<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { focusDialog } from './fields.ts';
  import BreakAtSlashes from './BreakAtSlashes.svelte';
  import Button from './Button.svelte';

  interface Props {
    title: string;
    /** A `corner` hangs below the top bar like a menu, and leaves the screen behind it undimmed. */
    size?: 'small' | 'wide' | 'large' | 'full' | 'corner';
    onclose: () => void;
    /** Called in place of `onclose` when the person asks to close, for a dialog that must save first. */
    oncancel?: () => void;
    children: Snippet;
    actions?: Snippet;
  }

  let { title, size = 'small', onclose, oncancel, children, actions }: Props = $props();

  let isPressedOutside = false;

  function open(dialog: HTMLDialogElement) {
    dialog.showModal();
    focusDialog(dialog);
  }

  function isOutside({ target, clientX, clientY }: MouseEvent) {
    if (!(target instanceof HTMLDialogElement)) return false;
    const { left, right, top, bottom } = target.getBoundingClientRect();
    return clientX < left || clientX > right || clientY < top || clientY > bottom;
  }

  /** The browser's own `closedby` would close it on the second half of the double click that opened it. */
  function onclick(event: MouseEvent) {
    if (isPressedOutside && isOutside(event)) cancel(event);
  }

  function cancel(event: Event) {
    event.preventDefault();
    if (oncancel) oncancel();
    else onclose();
  }
</script>

<dialog
  class={size}
  aria-label={title}
  tabindex="-1"
  onpointerdown={(event) => (isPressedOutside = isOutside(event))}
  {onclick}
  {onclose}
  oncancel={cancel}
  {@attach open}
>
  <h2><BreakAtSlashes text={title} /></h2>
  <div class="body">{@render children()}</div>
  {#if actions}<footer class="row">{@render actions()}</footer>{/if}
  <div class="close"><Button look="icon" aria-label="Close" onclick={cancel}><X size={18} /></Button></div>
</dialog>

<style>
  dialog {
    display: flex;
    flex-direction: column;
    gap: 14px;
    width: 460px;
    padding: 18px;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--surface);
    color: inherit;
    outline: none;
  }
  .wide {
    width: 1000px;
  }
  .large {
    width: 780px;
    height: 640px;
  }
  .full {
    width: 1400px;
    height: 100%;
  }
  dialog::backdrop {
    background: rgb(8 16 19 / 0.6);
  }
  .corner {
    width: 320px;
    max-height: calc(100% - 58px);
    margin: 50px 8px auto auto;
    box-shadow: 0 8px 30px rgb(8 16 19 / 0.3);
  }
  .corner::backdrop {
    background: none;
  }
  h2 {
    flex: none;
    margin-right: 36px;
    overflow-wrap: anywhere;
  }
  .body {
    flex: 1 1 auto;
    min-height: 0;
    display: flex;
    flex-direction: column;
    gap: 12px;
    /* The padding leaves room for focus rings, which scrolling would cut off. */
    margin: -4px;
    padding: 4px;
    overflow-y: auto;
  }
  footer {
    justify-content: end;
  }
  .close {
    position: absolute;
    top: 12px;
    right: 12px;
  }
  @media (width < 700px), (height < 500px) {
    dialog {
      gap: 8px;
      max-width: calc(100% - 12px);
      max-height: calc(100% - 12px);
      padding: 10px;
    }
    .body {
      gap: 8px;
    }
    footer {
      gap: 6px;
      font-size: 0.85rem;
    }
    .close {
      top: 2px;
      right: 4px;
    }
  }
</style>
