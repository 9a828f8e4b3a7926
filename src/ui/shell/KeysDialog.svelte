<script lang="ts">
  import DataTable from '../components/DataTable.svelte';
  import Dialog from '../components/Dialog.svelte';

  let { onclose }: { onclose: () => void } = $props();

  // Read from the screen itself, so the list cannot fall behind it.
  const shown = (selector: string) =>
    [...document.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());
  const keys = [
    ...[...shown('main [aria-keyshortcuts]'), ...shown('body > header [aria-keyshortcuts]')].map((element) => [
      element.ariaKeyShortcuts!.replaceAll('Control', 'Ctrl').replaceAll(' ', ' or '),
      element.ariaLabel ??
        [...element.childNodes]
          .map((node) => (node.nodeName === 'KBD' || node instanceof Comment ? '' : node.textContent))
          .join(''),
    ]),
    ...shown('[data-keys]').flatMap(({ dataset }) => dataset.keys!.split('|').map((entry) => entry.split(': '))),
  ];
</script>

<Dialog title="Keys on this screen" {onclose}>
  <DataTable label="Keys" headings={['Action', 'Key']} rows={keys.map(([key, name]) => ({ name, cells: [key] }))} />
</Dialog>
