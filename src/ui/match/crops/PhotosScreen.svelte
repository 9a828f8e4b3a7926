<script lang="ts">
  import DropZone from '../../components/DropZone.svelte';
  import Panel from '../../components/Panel.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import ImportNotes from '../../import/ImportNotes.svelte';
  import FinderNotes from './FinderNotes.svelte';
  import PhotoBrowser from './PhotoBrowser.svelte';

  const session = getSession<'match'>();
  const { images, jobs } = $derived(session.overview);
  const importing = $derived(jobs.some(({ kind }) => kind === 'import'));
  const finding = $derived(jobs.some(({ kind }) => kind === 'find'));
</script>

<ImportNotes {importing} />
<FinderNotes {finding} />

{#if images === 0 && (importing || session.gathered !== undefined)}
  <Panel title="Reading your photos…" />
{:else if images === 0}
  <Panel title="This project has no photos yet"><DropZone onfiles={(drop) => session.add(drop)} /></Panel>
{:else}
  <PhotoBrowser {finding} />
{/if}
