<script lang="ts">
  import type { Kind } from '../../project/commands.ts';
  import type { ImportOptions } from '../../project/import/queue.ts';
  import { survey } from '../../workers/client.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import type { Drop } from './files.ts';
  import Findings from './Findings.svelte';
  import { JOBS } from '../library/project-kinds.ts';

  interface Props {
    drop: Drop;
    onstart: (kind: Kind, options: ImportOptions) => void;
    onclose: () => void;
  }

  let { drop, onstart, onclose }: Props = $props();
  let options = $state.raw<ImportOptions>({});
</script>

<Dialog title="What shall Baleen do with “{drop.name}”?" {onclose}>
  <Findings survey={(chosen) => survey(drop.batches(), chosen)} bind:options />
  {#each JOBS as { kind, key, title, about } (kind)}
    <div class="stack">
      <Button look="primary" keys={[key]} onclick={() => onstart(kind, options)}>{title}</Button>
      <p class="muted">{about}</p>
    </div>
  {/each}
</Dialog>

<style>
  div {
    gap: 8px;
  }
</style>
