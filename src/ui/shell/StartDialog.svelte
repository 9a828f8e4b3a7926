<script lang="ts">
  import type { Kind } from '../../project/commands.ts';
  import { survey } from '../../workers/client.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import type { Drop } from '../files.ts';
  import { Query } from '../query.svelte.ts';
  import Findings from './Findings.svelte';
  import { JOBS } from './jobs.ts';

  interface Props {
    drop: Drop;
    onstart: (kind: Kind, encoding?: string) => void;
    onclose: () => void;
  }

  let { drop, onstart, onclose }: Props = $props();
  let encoding = $state<string>();
  const found = new Query(() => survey(drop.batches()));
</script>

<Dialog title="What shall Baleen do with “{drop.name}”?" {onclose}>
  <Findings found={found.value} bind:encoding />
  {#each JOBS as { kind, key, title, about } (kind)}
    <div class="stack">
      <Button look="primary" keys={[key]} onclick={() => onstart(kind, encoding)}>{title}</Button>
      <p class="muted">{about}</p>
    </div>
  {/each}
</Dialog>

<style>
  div {
    gap: 8px;
  }
</style>
