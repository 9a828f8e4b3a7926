<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { HistoryOptions } from '../../../project/match/exchange/capture-histories.ts';
  import Button from '../../components/Button.svelte';
  import Download from '../../components/Download.svelte';
  import Panel from '../../components/Panel.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import Cautions from './Cautions.svelte';

  const session = getSession<'match'>();
  const { commands } = session;
  const options = $state<HistoryOptions>({ occasions: [], quality: 0, singles: true });
  commands.usualOccasions().then((usual) => (options.occasions = usual), messages.problem);
  const preview = new Query(() =>
    commands.previewHistories($state.snapshot(options)).catch(({ message }: Error) => message),
  );
</script>

<Panel title="Capture histories">
  <Cautions />
  <h2>Occasions</h2>
  {#each options.occasions as occasion, i (i)}
    <div class="row">
      <input type="date" aria-label="First day of occasion {i + 1}" bind:value={occasion.from} /> to
      <input type="date" aria-label="Last day of occasion {i + 1}" bind:value={occasion.to} />
      <Button look="icon" aria-label="Remove occasion {i + 1}" onclick={() => options.occasions.splice(i, 1)}>
        <X size={17} />
      </Button>
    </div>
  {/each}
  <div class="row">
    <Button onclick={() => options.occasions.push({ from: '', to: '' })}>Add an occasion</Button>
    <select aria-label="Quality threshold" bind:value={options.quality}>
      <option value={0}>Photos of any quality</option>
      {#each [2, 3, 4, 5] as least (least)}<option value={least}>Graded {least} or better</option>{/each}
    </select>
  </div>
  <label>
    <input type="checkbox" bind:checked={options.singles} /> Count a searched photo with no match as an animal seen once
  </label>
  <p class="muted" role="status">
    {#if typeof preview.value === 'object'}
      {const { animals, recaptured, leftOut } = $derived(preview.value)}
      {const reasons = $derived(leftOut.map(([reason, photos]) => `${number(photos)} ${reason}`))}
      {count(animals, 'animal')}, {number(recaptured)} of them on more than one occasion.
      {#if leftOut.length > 0}Photos left out: {reasons.join(', ')}.{/if}
    {:else}{preview.value}{/if}
  </p>
  <div class="row">
    <Download name="histories.inp" main make={() => commands.exportHistories($state.snapshot(options), 'mark')}>
      MARK .inp
    </Download>
    <Download name="histories.txt" make={() => commands.exportHistories($state.snapshot(options), 'rmark')}>
      RMark table
    </Download>
    <a href="#{session.path('export')}">Other exports</a>
  </div>
</Panel>
