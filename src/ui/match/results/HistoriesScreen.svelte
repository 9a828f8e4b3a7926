<script lang="ts">
  import Download from '../../components/Download.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import Cautions from '../exchange/Cautions.svelte';
  import { CensusChoice, leftOutNote } from './census.svelte.ts';
  import CensusFields from './CensusFields.svelte';
  import Occasions from './Occasions.svelte';

  const session = getSession<'match'>();
  const { commands } = session;
  const census = new CensusChoice(session);
  const summary = new Query(
    () => commands.summariseResults(census.current),
    () => session.time,
  );
  const preview = new Query(
    () => commands.previewHistories(census.current).catch(({ message }: Error) => message),
    () => session.time,
  );
</script>

<Panel title="Capture histories">
  <Cautions />
  <h2>Occasions</h2>
  <Occasions {census} />
  <h2>Photos that count</h2>
  {#if summary.value}<CensusFields {census} summary={summary.value} />{/if}
  <p class="muted" role="status">
    {#if typeof preview.value === 'object'}
      {const { animals, recaptured, leftOut } = $derived(preview.value)}
      {count(animals, 'animal')}, {number(recaptured)} of them on more than one occasion. {leftOutNote(leftOut)}
    {:else}{preview.value}{/if}
  </p>
  <div class="row">
    <Download name="histories.inp" main make={() => commands.exportHistories(census.current, 'mark')}>
      MARK .inp
    </Download>
    <Download name="histories.txt" make={() => commands.exportHistories(census.current, 'rmark')}>RMark table</Download>
    <a href="#{session.path('export')}">Other exports</a>
  </div>
</Panel>
