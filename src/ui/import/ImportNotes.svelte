<script lang="ts">
  import { sum } from 'd3-array';
  import { VList } from 'virtua/svelte';
  import type { Commands } from '../../project/commands.ts';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { count, number } from '../core/wording.ts';

  let { importing }: { importing: boolean } = $props();
  const session = getSession();
  let listing = $state(false);
  let listingObjects = $state(false);
  let dismissals = $state(0);
  /** A short import may never show as a job, so a new number of images also asks for the report again. */
  const images = $derived(importing || session.overview.images);
  const report = new Query(session.commands.importReport, () => [
    importing,
    dismissals,
    images,
    session.gathered === undefined,
  ]);
  const { skipped, interrupted, alreadyThere, unmatched, suspects, awaited } = $derived(
    report.value ?? { skipped: [], interrupted: [], alreadyThere: 0, unmatched: [], suspects: [], awaited: 0 },
  );

  const unmatchedObjects = $derived(sum(unmatched, ({ objects }) => objects));

  async function settle(work: (commands: Commands) => Promise<void>) {
    await session.run(work);
    dismissals++;
  }

  async function forgetTables() {
    listingObjects = false;
    for (const { key } of unmatched) await session.run((commands) => commands.forgetAttachment(key));
    dismissals++;
  }
</script>

<div data-import-report aria-busy={report.loading}>
  {#if awaited > 0}
    {const noun = $derived(session.overview.settings.kind === 'sort' ? 'image' : 'photo')}
    <Banner>
      <span class="grow">
        This project’s decisions are waiting for {count(awaited, noun)}. Drop the original {noun}s, and the decisions
        apply to them again.
      </span>
    </Banner>
  {/if}

  {#each suspects as file (file.source + file.path)}
    <Banner problem>
      <span class="grow">
        Reading “{file.path}” was cut short. It may be too much for this browser, so it was not read again.
      </span>
      <Button look="quiet" onclick={() => settle((commands) => commands.retrySuspect(file))}>Try again</Button>
      <Button look="quiet" onclick={() => settle((commands) => commands.leaveOutSuspect(file))}>Leave it out</Button>
    </Banner>
  {/each}

  {#each interrupted as { id, source, done, total } (id)}
    {const progress = $derived(total > 0 ? ` after ${number(done)} of ${count(total, 'file')}` : '')}
    <Banner problem>
      <span class="grow">
        Importing {source ? `“${source}”` : 'files'} stopped{progress}. A reload ends the browser’s access to them, so
        drop them again: the import carries on where it was.
      </span>
      <Button look="quiet" onclick={() => settle((commands) => commands.forgetImport(id))}>Leave the rest</Button>
    </Banner>
  {/each}

  {#if skipped.length > 0 || (alreadyThere > 0 && !importing)}
    <Banner>
      <span class="grow">
        {#if skipped.length > 0}Skipped {count(skipped.length, 'duplicate or unusable file')}, in whole or in part.{/if}
        {#if alreadyThere > 0}The project already had {count(alreadyThere, 'file')} of the last import.{/if}
      </span>
      {#if skipped.length > 0}<Button look="quiet" onclick={() => (listing = true)}>See which</Button>{/if}
    </Banner>
  {/if}

  {#if unmatched.length > 0 && !importing}
    <Banner>
      <span class="grow">
        {unmatched.length === 1 ? `“${unmatched[0].key[1]}” names` : `${number(unmatched.length)} files name`}
        {count(unmatchedObjects, 'object')} with no image here. Drop the images, and they will be matched up.
      </span>
      <Button look="quiet" onclick={() => (listingObjects = true)}>See the objects</Button>
    </Banner>
  {/if}
</div>

{#if listingObjects}
  <Dialog title="Objects with no image" size="large" onclose={() => (listingObjects = false)}>
    <p class="muted">Up to 1,000 of each file are listed.</p>
    <VList data={unmatched.flatMap(({ key, ids }) => ids.map((id) => [id, key[1]]))} tabindex={0}>
      {#snippet children([id, path])}
        <p class="file"><span>{id}</span><span class="muted">{path}</span></p>
      {/snippet}
    </VList>
    {#snippet actions()}<Button onclick={forgetTables}>Stop waiting for them</Button>{/snippet}
  </Dialog>
{/if}

{#if listing}
  <Dialog title="Skipped files" size="large" onclose={() => (listing = false)}>
    <p class="muted">A duplicate is stored once, and still has its own row in the export.</p>
    <VList data={skipped} tabindex={0}>
      {#snippet children({ path, reason })}
        <p class="file"><span>{path}</span><span class="muted">{reason}</span></p>
      {/snippet}
    </VList>
  </Dialog>
{/if}

<style>
  .file {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 16px;
    padding: 6px 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
</style>
