<script lang="ts">
  import { replace } from 'svelte-spa-router';
  import type { Commands } from '../../../project/commands.ts';
  import type { GrowPage, PageVerdict } from '../../../project/sort/loop/growing.ts';
  import Button from '../../components/Button.svelte';
  import Panel from '../../components/Panel.svelte';
  import Screen from '../../components/Screen.svelte';
  import AcceptButton from '../../grid/AcceptButton.svelte';
  import ImageGrid from '../../grid/ImageGrid.svelte';
  import { Selection } from '../../grid/selection.svelte.ts';
  import { showRest } from '../../grid/show-rest.ts';
  import TrueSizeButton from '../../grid/TrueSizeButton.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import LabelButton from '../labels/LabelButton.svelte';
  import AllDone from './AllDone.svelte';
  import ClusterStrip from './ClusterStrip.svelte';
  import PageBar from './PageBar.svelte';

  let { cluster: wanted }: { cluster?: string } = $props();
  const session = getSession<'sort'>();
  /** An empty screen must notice when embedding gives it something to offer. */
  const due = $derived(session.overview.toGrow > 0);
  const target = $derived(wanted);
  const query = new Query(
    () => session.commands.growPage(target),
    () => [session.time, due],
  );
  const page = $derived(query.value);
  const selection = $derived(new Selection(page?.images));
  /** The page on which the person is picking the last image that belongs. */
  let cutting = $state.raw<GrowPage>();

  async function decide<T>(work: (commands: Commands<'sort'>, page: GrowPage) => Promise<T>) {
    const judged = page;
    if (judged && !query.loading) return session.run((commands) => work(commands, judged));
  }

  /** Whether a choice would decide images not yet shown. A refusal never does: it neither labels nor rejects any. */
  function coversUnshown(choice: PageVerdict['choice']) {
    if (choice === 'refuse' || !selection.hasMoreToShow) return false;
    return typeof choice === 'string' || selection.firstUnshown < selection.images.indexOf(choice.upTo);
  }

  async function judge(choice: PageVerdict['choice']) {
    if (coversUnshown(choice)) return showRest(selection);
    const verdict = { ...selection.judgement(), choice };
    const done = await decide(async (commands, { cluster, bookmark }) => ({
      cluster,
      ...(await commands.judgePage({ ...verdict, cluster: cluster.id, bookmark })),
    }));
    if (!done?.result.finished) return;
    const { cluster, added, again } = done.result;
    const sequel = again ? '. Ranking again from its new centre.' : '';
    if (added > 0) messages.note(`Added ${count(added, 'image')} to ${cluster.title}${sequel}`);
    if (!again) await replace(session.path('grow'));
  }

  async function stop() {
    if (await decide((commands, { cluster }) => commands.stopGrowing(cluster.id))) await replace(session.path('grow'));
  }
</script>

{#if page && page.images.length > 0}
  {const { cluster, bookmark } = $derived(page)}
  {const { search } = $derived(bookmark)}
  {const picking = $derived(cutting === page)}
  {const leapt = $derived(search.page - search.low)}
  <Screen
    title={picking ? 'Pick the last image that belongs' : `Do these belong with ${cluster.title}?`}
    caution={leapt > 0 && (picking || selection.size === 0)
      ? `Accepting also takes the ${count(leapt, 'nearer page')} that you have not seen.`
      : undefined}
    hint={bookmark.expected
      ? 'Likeliest first, from what your clicks have taught Baleen. Select any that do not belong.'
      : 'Nearest first. Select any that do not belong, and Baleen goes on page by page.'}
    busy={session.busy || query.loading}
  >
    {#snippet tools()}
      <Button
        look="quiet"
        keys={['P']}
        aria-pressed={search.stepwise}
        onclick={() => decide((commands) => commands.setPageByPage(cluster.id, bookmark, !search.stepwise))}
      >
        Page by page
      </Button>
      <TrueSizeButton />
    {/snippet}
    <div class="progress">
      <ClusterStrip {cluster} />
      {#if search.pages > 1 || !bookmark.expected}<PageBar {search} />{/if}
    </div>
    <ImageGrid {selection} onpick={picking ? (upTo) => judge({ upTo }) : undefined} />
    {#snippet actions()}
      {#if picking}
        <Button keys={['Esc', 'Escape', 'U']} onclick={() => (cutting = undefined)}>Cancel</Button>
      {:else}
        <Button look="quiet" keys={['N']} onclick={stop}>Next cluster</Button>
        {#if selection.size > 0}
          <LabelButton {selection} page={{ cluster: cluster.id, bookmark }} />
        {:else}
          <Button
            look="quiet"
            keys={['R']}
            disabled={bookmark.added === 0}
            onclick={() => decide((commands) => commands.rankAgain(cluster.id))}
          >
            Rank again
          </Button>
        {/if}
        <Button keys={['U']} onclick={() => (cutting = page)}>Accept up to here…</Button>
        <Button keys={['K']} disabled={selection.size === 0} onclick={() => judge('keep')}>Keep only selected</Button>
        <Button look="danger" keys={['J']} onclick={() => judge('refuse')}>Refuse page</Button>
        <AcceptButton {selection} keys={['F', 'A']} onclick={() => judge('remove')}>
          {selection.size > 0 ? `Accept without the ${number(selection.size)} selected` : 'Accept page'}
        </AcceptButton>
      {/if}
    {/snippet}
  </Screen>
{:else if page}
  <Panel title="Nothing to offer {page.cluster.title}">
    <p>Every other image is sorted, rejected for this cluster, or still to be embedded.</p>
    <div class="row"><Button look="primary" keys={['N', 'Enter']} onclick={stop}>Next cluster</Button></div>
  </Panel>
{:else if session.overview.isPlanning || (query.answered && query.loading)}
  <Panel title="Working out what to grow…"><p>Baleen is going over your decisions. This takes a moment.</p></Panel>
{:else if query.answered}
  <AllDone title={session.overview.isLearning ? 'Looking for more to grow…' : 'No clusters are waiting to grow'} />
{/if}

<style>
  @media (width >= 700px) and (height < 500px) {
    .progress {
      display: grid;
      grid-auto-flow: column;
      grid-auto-columns: minmax(0, 1fr);
    }
  }
</style>
