<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { getSession, type Session } from '../core/session.svelte.ts';

  interface Props {
    title: string;
    hint: string;
    isChanged: boolean;
    save: (commands: Session<'sort'>['commands']) => Promise<void>;
    onsaved?: () => void;
    onclose: () => void;
    /** The fields. */
    children: Snippet;
  }

  let { title, hint, isChanged, save, onsaved, onclose, children }: Props = $props();
  const session = getSession<'sort'>();
  const form = $props.id();
  /** It is shown here, beside the typing that caused it. */
  let refusal = $state('');

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (!isChanged) return onclose();
    refusal = '';
    const done = await session.run((commands) => save(commands).catch((error: Error) => (refusal = error.message)));
    if (!done || refusal) return;
    onsaved?.();
    onclose();
  }
</script>

<Dialog {title} {onclose}>
  <form id={form} {onsubmit}>{@render children()}</form>
  {#if refusal}<p role="alert">{refusal}</p>{:else}<p class="muted">{hint}</p>{/if}
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button look="primary" type="submit" {form}>Save</Button>
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 10px 12px;
  }
  form,
  p {
    font-size: 0.9rem;
  }
  [role='alert'] {
    color: var(--danger);
  }
</style>
