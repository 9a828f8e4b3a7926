<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';

  interface Props {
    title: string;
    size?: 'small' | 'wide' | 'large' | 'full';
    onclose: () => void;
    /** Given the person's wish to close instead, where there is something to save first. */
    oncancel?: () => void;
    children: Snippet;
    actions?: Snippet;
  }

  let { title, size = 'small', onclose, oncancel, children, actions }: Props = $props();

  function cancel(event: Event) {
    event.preventDefault();
    (oncancel ?? onclose)();
  }
</script>

<dialog
  class={size}
  aria-label={title}
  closedby="any"
  {onclose}
  oncancel={cancel}
  {@attach (dialog) => dialog.showModal()}
>
  <h2 class="clip" {title}>{title}</h2>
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
  h2 {
    flex: none;
    margin-right: 36px;
  }
  .body {
    flex: 1;
    min-height: 0;
    display: flex;
    flex-direction: column;
    gap: 12px;
  }
  footer {
    justify-content: end;
  }
  .close {
    position: absolute;
    top: 12px;
    right: 12px;
  }
</style>
