<script lang="ts">
  import type { Kind } from '../../project/commands.ts';
  import type { ImportOptions } from '../../project/import/queue.ts';
  import { survey } from '../../workers/client.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import type { Drop } from './files.ts';
  import Findings from './Findings.svelte';
  import { JOBS } from '../library/project-kinds.ts';
  import type { EarlierWork } from '../sort/classifier/earlier-work.ts';
  import EarlierWorkChoice from '../sort/classifier/EarlierWorkChoice.svelte';

  interface Props {
    drop: Drop;
    onstart: (kind: Kind, options: ImportOptions, earlier?: EarlierWork) => void;
    onclose: () => void;
  }

  let { drop, onstart, onclose }: Props = $props();
  let options = $state.raw<ImportOptions>({});
  let earlier = $state.raw<EarlierWork>();
</script>

<Dialog title="What shall Baleen do with “{drop.name}”?" {onclose}>
  <Findings survey={(chosen) => survey(drop.batches(), chosen)} bind:options />
  {#each JOBS as { kind, key, title, about } (kind)}
    <div class="stack">
      <Button look="primary" keys={[key]} onclick={() => onstart(kind, options, kind === 'sort' ? earlier : undefined)}>
        {title}
      </Button>
      <p class="muted">{about}</p>
      {#if kind === 'sort'}<EarlierWorkChoice bind:value={earlier} />{/if}
    </div>
  {/each}
</Dialog>

<style>
  div {
    gap: 8px;
  }
</style>
