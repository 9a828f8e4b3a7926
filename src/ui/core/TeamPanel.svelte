<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../components/Button.svelte';
  import DataTable from '../components/DataTable.svelte';
  import FileButton from '../components/FileButton.svelte';
  import Panel from '../components/Panel.svelte';
  import { Query } from './query.svelte.ts';
  import { getSession } from './session.svelte.ts';
  import { count, number, percent } from './wording.ts';
  import SendAnswers from './SendAnswers.svelte';

  /** `children` is how work goes out. */
  let { subject, ondisputes, children }: { subject: 'pair' | 'image'; ondisputes: () => void; children: Snippet } =
    $props();
  const session = getSession();
  const merges = $derived(session.overview.merges);
  const report = new Query(
    () => session.commands.teamReport(),
    () => [session.time, merges],
  );
  const share = ([agreed, compared]: readonly [number, number]) =>
    compared > 0 ? `${percent(agreed, compared)} of ${number(compared)}` : '–';
</script>

<Panel title="Work with others" wide>
  {@render children()}
  <h2>What came back</h2>
  {#if report.value?.people.length}
    {const { people, agreed, disputed } = $derived(report.value)}
    <DataTable
      label="People"
      headings={['From', 'Answers', 'Agrees with you', 'With the others']}
      rows={people.map(({ person, answers, withYou, withOthers }) => ({
        name: person,
        cells: [number(answers), share(withYou), share(withOthers)],
      }))}
    />
    <div class="row">
      <Button
        look="primary"
        keys={['A']}
        disabled={agreed === 0}
        onclick={() => session.run<unknown>((commands) => commands.acceptAgreed())}
      >
        Accept {count(agreed, `undisputed ${subject}`)}
      </Button>
      <Button keys={['D']} disabled={disputed === 0} onclick={ondisputes}>Settle {count(disputed, subject)}</Button>
    </div>
  {/if}
  <div class="row">
    <FileButton name="verdicts" accept=".baleen-verdicts" onfile={(file) => session.merge(file)}>
      Merge a file…
    </FileButton>
    <p class="muted grow">Or drop the files here, in any order. They are proposals until you accept them.</p>
  </div>
  <h2>Send your own work to someone</h2>
  <SendAnswers />
</Panel>

<style>
  h2 {
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
</style>
