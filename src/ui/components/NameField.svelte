<script lang="ts">
  import { untrack } from 'svelte';
  import { showsKeys } from './device.ts';
  import { savedOnLeaving, type Draft } from '../core/drafts.ts';
  import { matches, reaches } from './keys.ts';
  import { getSession } from '../core/session.svelte.ts';

  interface Props {
    value: string;
    label?: string;
    placeholder: string;
    /** Whether the N key jumps here. */
    shortcut?: boolean;
    onenter?: () => void;
    /** How the name is saved when the person leaves the field having changed it. */
    draftOf?: (name: string) => Draft;
  }

  let { value = $bindable(), label = 'Name', placeholder, shortcut = false, onenter, draftOf }: Props = $props();
  const session = getSession();
  let input: HTMLInputElement;

  const savesItself = untrack(() => draftOf !== undefined);
  const saving = savesItself ? savedOnLeaving(session, (name) => draftOf!(name)) : undefined;

  function jump(event: KeyboardEvent) {
    if (!shortcut || !matches(event, 'N') || !reaches(event, input)) return;
    event.preventDefault();
    input.select();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    input.blur();
    onenter?.();
  }

  /** Scrolls to the end of a long label, since its last name is the most specific. */
  function showEnd() {
    if (value && input && document.activeElement !== input) input.scrollLeft = input.scrollWidth;
  }

  // Measuring each field of a long list as it is made would lay the page out once for each.
  $effect(() => {
    if (value) requestAnimationFrame(showEnd);
  });
</script>

<svelte:window onkeydown={jump} />

<input
  bind:this={input}
  bind:value
  aria-label={label}
  placeholder={shortcut && showsKeys() ? `${placeholder} · N` : placeholder}
  aria-keyshortcuts={shortcut ? 'N' : undefined}
  list="names"
  maxlength="200"
  autocomplete="off"
  autocapitalize="off"
  spellcheck="false"
  {onkeydown}
  onblur={() => requestAnimationFrame(showEnd)}
  {@attach saving}
/>

<style>
  input {
    width: 230px;
  }
</style>
