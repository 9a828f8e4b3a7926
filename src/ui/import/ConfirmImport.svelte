<script lang="ts">
  import type { ImportOptions } from '../../project/import/queue.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { getSession, type Confirmation } from '../core/session.svelte.ts';
  import Findings from './Findings.svelte';

  let { name, found, survey, answer }: Confirmation = $props();
  let options = $state.raw<ImportOptions>({});
  const session = getSession();
</script>

<Dialog title="Add “{name}”?" onclose={() => answer()}>
  <Findings known={found} {survey} bind:options showsPlans={session.overview.settings.kind === 'sort'} />
  {#snippet actions()}
    <Button onclick={() => answer()}>Cancel</Button>
    <Button look="primary" keys={['I']} onclick={() => answer(options)}>Import</Button>
  {/snippet}
</Dialog>
