<script lang="ts">
  import DataTable from '../components/DataTable.svelte';
  import Dialog from '../components/Dialog.svelte';

  let { onclose }: { onclose: () => void } = $props();

  // Read from the screen itself, so the list cannot fall behind it.
  const shown = (selector: string) =>
    [...document.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());

  function wordsOn(button: HTMLElement) {
    const key = button.querySelector('kbd')?.innerText ?? '';
    const text = button.innerText.trim();
    return text.slice(0, text.length - key.length);
  }

  function shortcutOf(control: HTMLElement) {
    const key = control.ariaKeyShortcuts!.replaceAll('Control', 'Ctrl').replaceAll(' ', ' or ');
    return [key, control.ariaLabel ?? wordsOn(control)];
  }

  /** An area with keys but no buttons lists them itself, as in `Z: Zoom|Esc: Select none`. */
  function keysOfArea({ dataset }: HTMLElement) {
    return dataset.keys!.split('|').map((entry) => entry.split(': '));
  }

  const controls = [...shown('main [aria-keyshortcuts]'), ...shown('body > header [aria-keyshortcuts]')];
  const keys = [...controls.map(shortcutOf), ...shown('[data-keys]').flatMap(keysOfArea)];
</script>

<Dialog title="Keys on this screen" {onclose}>
  <DataTable label="Keys" headings={['Action', 'Key']} rows={keys.map(([key, name]) => ({ name, cells: [key] }))} />
</Dialog>
