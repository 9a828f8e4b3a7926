<script lang="ts">
  import type { ClusterSummary } from '../../../project/sort/labels/browsing.ts';
  import Button from '../../components/Button.svelte';
  import type { Selection } from '../../grid/selection.svelte.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import ClusterPicker from './ClusterPicker.svelte';

  let { selection, from }: { selection: Selection; from?: string } = $props();
  const session = getSession<'sort'>();
  let picking = $state(false);

  async function move(into: ClusterSummary) {
    const moved = selection;
    const judgement = { ...moved.judgement(), about: from };
    picking = false;
    if (!(await session.run((commands) => commands.moveImages(judgement, into.id)))) return;
    moved.reset();
    messages.note(`Moved ${count(judgement.selected.length, 'image')} to ${into.title}`);
  }
</script>

<Button keys={['M']} onclick={() => (picking = true)}>Move to…</Button>

{#if picking}
  <ClusterPicker
    title="Move {count(selection.size, 'image')} to"
    except={from}
    onpick={move}
    onclose={() => (picking = false)}
  />
{/if}
