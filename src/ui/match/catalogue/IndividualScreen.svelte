<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { replace } from 'svelte-spa-router';
  import { SvelteSet } from 'svelte/reactivity';
  import Button from '../../components/Button.svelte';
  import { isSmallScreen } from '../../components/device.ts';
  import Panel from '../../components/Panel.svelte';
  import Screen from '../../components/Screen.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, individualName } from '../../core/wording.ts';
  import { Pause } from '../pause.svelte.ts';
  import MergeDialog from '../review/MergeDialog.svelte';
  import { browsingIn } from './browsing.svelte.ts';
  import Company from './Company.svelte';
  import DetailsForm from './DetailsForm.svelte';
  import Encounters from './Encounters.svelte';
  import IndividualPicker from './IndividualPicker.svelte';
  import LargePhoto from './LargePhoto.svelte';
  import PhotoDialog from './PhotoDialog.svelte';
  import SplitDialog from './SplitDialog.svelte';
  import { dotted, spanOfYears } from './wording.ts';

  /** The individual's key, or any of its crops. */
  let { which }: { which: string } = $props();
  const session = getSession<'match'>();
  const opened = new Query(
    () => session.commands.openIndividual(which),
    () => session.time,
  );
  const ticked = new SvelteSet<string>();
  /** A ticked photo may since have left, by an undo or a verdict. */
  const leaving = $derived(opened.value?.crops.filter(({ id }) => ticked.has(id)) ?? []);
  let photo = $state.raw<{ crops: string[]; start: number }>();
  let dialog = $state<'pick' | 'split'>();
  let partner = $state<string>();
  /** The key that opens a merge or a split also confirms it. */
  const pause = new Pause();

  const { keys } = browsingIn(session);
  const place = $derived(keys.indexOf(opened.value?.key ?? ''));
  const step = (by: number) => replace(session.path('catalogue', keys.at((place + by) % keys.length)));

  function openPhoto(id: string) {
    const crops = opened.value!.crops.map((crop) => crop.id);
    photo = { crops, start: crops.indexOf(id) };
  }

  function pick(key: string) {
    dialog = undefined;
    partner = key;
  }

  function showSplit() {
    dialog = 'split';
    pause.start();
  }

  async function merge(kept: string, other: string) {
    if (!(await session.run((commands) => commands.mergeIndividuals(kept, other)))) return;
    partner = undefined;
    messages.note('Merged the two individuals');
  }

  async function split() {
    if (pause.isOn) return;
    const crops = leaving.map(({ id }) => id);
    const done = await session.run((commands) => commands.splitIndividual(crops));
    if (!done) return;
    dialog = undefined;
    ticked.clear();
    messages.note(`Split off ${count(crops.length, 'photo')}`);
    await replace(session.path('catalogue', done.result.staying.key));
  }
</script>

{#if opened.value}
  {const page = $derived(opened.value)}
  {const { key, id, name, crops, encounters } = $derived(page)}
  {const seen = $derived(`${count(crops.length, 'photo')} in ${count(encounters.length, 'encounter')}`)}
  <Screen
    title={individualName(page)}
    hint={dotted(name && individualName({ id, name: '' }), crops.length > 0 && seen, spanOfYears(page))}
    busy={pause.isOn}
  >
    {#snippet tools()}
      {#if place >= 0 && keys.length > 1 && !isSmallScreen()}
        <Button look="icon" keys={['ArrowLeft']} repeats aria-label="Previous individual" onclick={() => step(-1)}>
          <ChevronLeft size={20} />
        </Button>
        <Button look="icon" keys={['ArrowRight']} repeats aria-label="Next individual" onclick={() => step(1)}>
          <ChevronRight size={20} />
        </Button>
      {/if}
    {/snippet}
    <div class="scroller">
      <div class="page">
        <div class="photo"><LargePhoto individual={page} onopen={openPhoto} /></div>
        <div class="about stack"><DetailsForm {page} /><Company {page} /></div>
        <div class="encounters"><Encounters {page} {ticked} onopen={openPhoto} /></div>
      </div>
    </div>
    {#snippet actions()}
      <Button look="quiet" keys={['B']} aria-label="Back to the catalogue" onclick={() => session.go('catalogue')}>
        Back
      </Button>
      <Button keys={['M']} onclick={() => (dialog = 'pick')}>Merge with…</Button>
      {#if crops.length > 1}
        <Button
          keys={['S']}
          disabled={leaving.length === 0 || leaving.length === crops.length}
          title="Tick the photos that are of another animal, and leave at least one"
          onclick={showSplit}
        >
          Split off {leaving.length > 0 ? count(leaving.length, 'photo') : 'ticked photos'}…
        </Button>
      {/if}
    {/snippet}
  </Screen>
  {#if photo}<PhotoDialog {...photo} onclose={() => (photo = undefined)} />{/if}
  {#if dialog === 'pick'}
    <IndividualPicker
      title="Merge {individualName(page)} with…"
      offers={(one) => one.key !== key}
      onpick={(picked) => pick(picked.key)}
      onclose={() => (dialog = undefined)}
    />
  {:else if dialog === 'split'}
    <SplitDialog {crops} {leaving} onsplit={split} onclose={() => (dialog = undefined)} />
  {/if}
  {#if partner}<MergeDialog first={which} second={partner} onmerge={merge} onclose={() => (partner = undefined)} />{/if}
{:else if opened.answered}
  <Panel title="This individual is no longer in the catalogue">
    <a href="#{session.path('catalogue')}">Back to the catalogue</a>
  </Panel>
{/if}

<style>
  .scroller {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }
  .page {
    display: grid;
    grid-template: 'photo about' auto 'encounters about' 1fr / minmax(0, 1fr) clamp(320px, 29%, 440px);
    align-items: start;
    gap: 18px 24px;
    padding: 2px var(--gutter) 20px;
  }
  .photo {
    grid-area: photo;
  }
  .about {
    grid-area: about;
    grid-template-columns: minmax(0, 1fr);
  }
  .encounters {
    grid-area: encounters;
  }
  @media (width < 800px) {
    .page {
      grid-template: 'photo' 'about' 'encounters' / minmax(0, 1fr);
      gap: 12px;
    }
  }
</style>
