<script lang="ts">
  import Button from '../components/Button.svelte';
  import { messages } from './messages.svelte.ts';
</script>

{#key messages.current}
  {#if messages.current}
    {const { text, problem } = $derived(messages.current)}
    <!-- A popover, so that it shows above an open dialog. -->
    <div
      popover="manual"
      role={problem ? 'alert' : 'status'}
      class={{ problem }}
      {@attach (note) => note.showPopover()}
    >
      <span>{text}</span>
      {#if problem}<Button onclick={() => messages.clear()}>OK</Button>{/if}
    </div>
  {/if}
{/key}

<style>
  div {
    inset: auto 12px 76px;
    display: flex;
    align-items: center;
    gap: 14px;
    max-width: min(640px, 100% - 24px);
    padding: 10px 16px;
    border: 0;
    border-radius: 10px;
    background: var(--text);
    color: var(--page);
    box-shadow: 0 4px 20px rgb(0 0 0 / 0.25);
    overflow-wrap: anywhere;
    pointer-events: none;
  }
  .problem {
    border: 1px solid var(--danger);
    background: var(--danger-soft);
    color: var(--text);
    pointer-events: auto;
  }
  @media (width < 700px), (height < 500px) {
    /* Lower down, it would hide the images. */
    div {
      inset: 4px 12px auto;
      padding: 6px 12px;
      font-size: 0.85rem;
    }
  }
  @media (width < 700px) {
    /* Over the steps, so that Undo stays in view. */
    div {
      top: 38px;
    }
  }
</style>
