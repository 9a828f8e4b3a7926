<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import Lighting, { lightingFilter } from '../review/Lighting.svelte';
  import PairViewer from '../review/PairViewer.svelte';

  let { a, b, onclose }: { a: string; b: string; onclose: () => void } = $props();
  const { commands } = getSession<'match'>();
  let blink = $state(false);
  let marks = $state(false);
  const pair = new Query(() => commands.viewPair(a, b));
</script>

<Dialog title="Scroll or pinch to zoom both photos" size="full" {onclose}>
  {#if pair.value}{#key blink}<PairViewer view={pair.value} {blink} {marks} filter={lightingFilter()} />{/key}{/if}
  {#snippet actions()}
    <Lighting />
    <Button look="quiet" keys={['B']} aria-pressed={blink} onclick={() => (blink = !blink)}>Blink</Button>
    <Button look="quiet" keys={['M']} aria-pressed={marks} onclick={() => (marks = !marks)}>Marks</Button>
    <Button keys={['Z']} onclick={onclose}>Back</Button>
  {/snippet}
</Dialog>
