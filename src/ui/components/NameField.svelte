<script lang="ts">
  import { matches, reaches } from '../keys.ts';

  interface Props {
    value: string;
    label?: string;
    placeholder: string;
    /** Whether the N key jumps here. */
    shortcut?: boolean;
    onenter?: () => void;
    /** Called when the person leaves the field having changed it. */
    onrename?: (name: string) => void;
  }

  let { value = $bindable(), label = 'Name', placeholder, shortcut = false, onenter, onrename }: Props = $props();
  let input: HTMLInputElement;

  function jump(event: KeyboardEvent) {
    if (!shortcut || !matches(event, 'N') || !reaches(event, input)) return;
    event.preventDefault();
    input.select();
  }

  function onkeydown(event: KeyboardEvent) {
    if ((event.key !== 'Enter' && event.key !== 'Escape') || event.isComposing) return;
    event.preventDefault();
    input.blur();
    if (event.key === 'Enter') onenter?.();
  }
</script>

<svelte:window onkeydown={jump} />

<input
  bind:this={input}
  bind:value
  aria-label={label}
  placeholder={shortcut ? `${placeholder} · N` : placeholder}
  aria-keyshortcuts={shortcut ? 'N' : undefined}
  list="names"
  maxlength="200"
  autocomplete="off"
  autocapitalize="off"
  spellcheck="false"
  {onkeydown}
  onchange={() => onrename?.(value)}
/>

<style>
  input {
    width: 230px;
  }
</style>
