<script lang="ts">
  import Button from '../components/Button.svelte';
  import Figures from '../components/Figures.svelte';
  import Panel from '../components/Panel.svelte';
  import { download } from '../files.ts';
  import { getSession } from '../session.svelte.ts';
  import { count, number, today } from '../wording.ts';

  const session = getSession<'match'>();
  const { images, verdicts, individuals, searched, unsearched, bursts, settings } = $derived(session.overview);

  async function save(make: () => Promise<Blob>, name: string, ending: string) {
    const done = await session.run(() => make());
    if (done) download(done.result, `${settings.name} ${name} ${today()}.${ending}`);
  }
</script>

<Panel title="Export">
  <Figures
    figures={[
      [number(images), 'photos'],
      [number(verdicts), 'pairs judged'],
      [number(individuals), 'individuals seen again'],
    ]}
  />
  {#if unsearched > 0}<p class="muted">
      Still to be <a href="#{session.path('match')}">matched</a>: {count(unsearched, 'photo')}.
    </p>{/if}
  {#if bursts > 0}
    <p class="muted">
      Still to be confirmed: {count(bursts, 'pair')} of
      <a href="#{session.path('review', 'bursts')}">copies and bursts</a>.
    </p>
  {/if}
  <p>The catalogue has a row for every photo, with its individual and crop. It holds only what you confirmed.</p>
  <div class="row">
    <Button
      look="primary"
      keys={['Enter']}
      disabled={images === 0}
      onclick={() => save(session.commands.exportCatalogue, 'catalogue', 'csv')}
    >
      Download the catalogue
    </Button>
  </div>
  <p>The run file lists Baleen’s own pairs and scores, best first, in the LifeCLEF format.</p>
  <div class="row">
    <Button keys={['R']} disabled={!searched} onclick={() => save(session.commands.exportRun, 'run', 'txt')}>
      Download the run file
    </Button>
  </div>
</Panel>
