<script lang="ts">
  import { listProjects } from '../../../workers/client.ts';
  import FileButton from '../../components/FileButton.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { number } from '../../core/wording.ts';
  import type { EarlierWork } from './earlier-work.ts';

  let { value = $bindable(), except }: { value?: EarlierWork; except?: string } = $props();
  const listed = new Query(listProjects);
  const projects = $derived(
    (listed.value ?? []).filter(({ id, kind, done }) => kind === 'sort' && done > 0 && id !== except),
  );
  let file = $state.raw<File>();

  function choose(chosen: File) {
    file = chosen;
    value = chosen;
  }
</script>

<div class="row">
  <select class="grow" aria-label="Earlier work to start from" bind:value>
    <option value={undefined}>Start from scratch</option>
    {#each projects as { id, name, done } (id)}<option value={id}>
        Start from {name} ({number(done)} sorted)
      </option>{/each}
    {#if file}<option value={file}>Start from {file.name}</option>{/if}
  </select>
  <FileButton name="classifier" accept=".baleen-classifier,.baleen-head" onfile={choose}>Classifier file…</FileButton>
</div>
