<script lang="ts">
  import type { PairView } from '../../../project/match/review/pair-view.ts';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { count, individualName } from '../../core/wording.ts';
  import CropPicture from '../crops/CropPicture.svelte';

  let { sides, onmerge, onclose }: { sides: PairView['sides']; onmerge: () => void; onclose: () => void } = $props();
  const SHOWN = 12;
</script>

<Dialog title="Merge these two individuals?" size="wide" {onclose}>
  <div class="both stack">
    {#each sides as { id, individual, animal } (id)}
      <h3>{individualName(individual!)}, {count(animal.length, 'photo')}</h3>
      <div class="row">
        {#each animal.slice(0, SHOWN) as crop (crop.id)}<CropPicture {crop} width={230} height={115} />{/each}
      </div>
    {/each}
  </div>
  <p class="muted">
    The older id stays, and the other becomes an alias. The individual’s page can take a merge back at any time.
  </p>
  {#snippet actions()}<Button look="primary" keys={['S', 'Enter']} onclick={onmerge}>Merge</Button>{/snippet}
</Dialog>

<style>
  .both {
    gap: 6px;
    overflow-y: auto;
  }
  h3 {
    margin: 0;
    font-size: 1rem;
  }
</style>
