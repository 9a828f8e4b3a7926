<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';

  interface Props {
    /** Names the hidden input. */
    name: string;
    accept?: string;
    title?: string;
    onfile: (file: File) => unknown;
    children: Snippet;
  }

  let { name, accept, title, onfile, children }: Props = $props();
  let input: HTMLInputElement;

  function onchange() {
    if (input.files?.length) onfile(input.files[0]);
    // Otherwise choosing the same file again would fire no event.
    input.value = '';
  }
</script>

<Button {title} onclick={() => input.click()}>{@render children()}</Button>
<input bind:this={input} type="file" {name} {accept} hidden {onchange} />
