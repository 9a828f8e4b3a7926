<script lang="ts">
  import { sum } from 'd3-array';
  import { SvelteSet } from 'svelte/reactivity';
  import { VList } from 'virtua/svelte';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { messages } from '../messages.svelte.ts';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { count, number } from '../wording.ts';

  const session = getSession<'sort'>();
  let open = $state(false);
  const leftOut = new SvelteSet<string>();
  const listed = new Query(session.commands.listFolders, () => session.time);
  const folders = $derived(listed.value ?? []);
  const chosen = $derived(folders.filter(({ name }) => !leftOut.has(name)));
  const images = $derived(
    count(
      sum(chosen, (folder) => folder.images),
      'image',
    ),
  );

  function toggleAll() {
    if (leftOut.size > 0) leftOut.clear();
    else for (const { name } of folders) leftOut.add(name);
  }

  async function adopt() {
    const note = `Labelled ${images} by folder`;
    open = false;
    if (await session.run((commands) => commands.adoptFolders(chosen.map(({ name }) => name)))) messages.note(note);
  }
</script>

{#if folders.length > 0}<Button onclick={() => (open = true)}>Use folder names as labels…</Button>{/if}

{#if open}
  <Dialog title="Use folder names as labels" size="large" onclose={() => (open = false)}>
    <p class="muted">
      The unsorted images of each ticked folder join a cluster with its name. Until you do this, folders have no effect
      on sorting.
    </p>
    <VList data={folders}>
      {#snippet children({ name, images })}
        <label class="row">
          <input
            type="checkbox"
            checked={!leftOut.has(name)}
            onchange={() => leftOut.delete(name) || leftOut.add(name)}
          />
          <span class="grow clip">{name}</span>
          <span class="muted">{number(images)}</span>
        </label>
      {/snippet}
    </VList>
    {#snippet actions()}
      <Button look="quiet" onclick={toggleAll}>{leftOut.size > 0 ? 'Tick all' : 'Tick none'}</Button>
      <Button look="primary" disabled={chosen.length === 0} onclick={adopt}>Label {images}</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  label {
    padding: 7px 12px 7px 0;
    border-top: 1px solid var(--line);
  }
</style>
