<script lang="ts">
  import { untrack } from 'svelte';
  import Button from '../components/Button.svelte';
  import Panel from '../components/Panel.svelte';
  import MatchProject from '../match/MatchProject.svelte';
  import { sessionFor } from './session.svelte.ts';
  import SortProject from '../sort/SortProject.svelte';
  import BackupKeeper from '../library/BackupKeeper.svelte';

  let { params }: { params?: { id: string; step: string | null; item: string | null } } = $props();
  const id = $derived(params?.id ?? '');
  const session = $derived.by(() => {
    const wanted = id;
    return untrack(() => sessionFor(wanted));
  });
  $effect(() => session.show());
</script>

{#if session.status === 'open'}
  {const Screens = $derived(session.overview.settings.kind === 'sort' ? SortProject : MatchProject)}
  {#key session}<BackupKeeper {session} /><Screens
      {session}
      step={params?.step}
      item={params?.item ?? undefined}
    />{/key}
{:else if session.status === 'opening'}
  <main><p class="muted" role="status">Opening…</p></main>
{:else}
  <main>
    <Panel
      title={session.status === 'failed' ? 'This project cannot be opened' : 'This project is open in another tab'}
    >
      <p>{session.problem || 'Only one tab can change a project at a time. Everything decided so far is saved.'}</p>
      <div class="row">
        {#if session.status === 'elsewhere'}
          <Button look="primary" onclick={() => session.open(true)}>Use it here</Button>
        {/if}
        <a href="#/">All projects</a>
      </div>
    </Panel>
  </main>
{/if}

<style>
  main {
    flex: 1;
    display: flex;
  }
  main > p {
    margin: auto;
  }
</style>
