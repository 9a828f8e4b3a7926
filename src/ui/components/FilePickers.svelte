<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Images from '@lucide/svelte/icons/images';
  import { picked, type Drop } from '../import/files.ts';
  import Button from './Button.svelte';

  let { verb, onfiles }: { verb: 'Choose' | 'Add'; onfiles: (drop: Drop) => void } = $props();
  let folder: HTMLInputElement;
  let files: HTMLInputElement;

  function onchange({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (input.files?.length) onfiles(picked(input.files));
    // Otherwise choosing the same thing again would fire no event.
    input.value = '';
  }
</script>

<Button look={verb === 'Choose' ? 'primary' : undefined} onclick={() => folder.click()}>
  <FolderOpen size={17} />{verb} a folder
</Button>
<Button onclick={() => files.click()}><Images size={17} />{verb} files or a zip</Button>
<input bind:this={folder} type="file" name="folder" webkitdirectory hidden {onchange} />
<input bind:this={files} type="file" name="files" multiple hidden {onchange} />
