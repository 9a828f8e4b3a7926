<script lang="ts">
  import type { MatchOptions, Tuning } from '../../../matching/methods.ts';
  import Button from '../../components/Button.svelte';
  import Download from '../../components/Download.svelte';
  import NumberFields from '../../components/NumberFields.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import ViewNote from '../crops/ViewNote.svelte';
  import Learning from './Learning.svelte';
  import { METHODS, PRESETS, runName } from './method-names.ts';
  import Runs from './Runs.svelte';

  /** `isAdvanced` opens the Advanced section, where the project's menu leads. */
  let { isAdvanced }: { isAdvanced: boolean } = $props();
  const session = getSession<'match'>();
  const { crops, images, uncropped, searched, unsearched, settings, finderIsMissing } = $derived(session.overview);
  const {
    preset: firstPreset,
    method: firstMethod,
    mask: firstMask,
    learning: firstLearning,
    ...firstTuning
  } = session.overview.settings.options;
  let preset = $state(firstPreset);
  let method = $state(firstMethod);
  let masked = $state(firstMask !== false);
  let isLearning = $state(firstLearning !== false);
  let typed = $state.raw<Partial<Tuning>>(firstTuning);
  const defaults = new Query(
    () => session.commands.defaultTuning(method),
    () => crops,
  );

  const LABELS: Record<keyof Tuning, string> = {
    m: 'Neighbours of each feature (m)',
    trials: 'RANSAC trials',
    tolerance: 'Tolerance in pixels',
    recall: 'Recall target',
  };
  const labels = $derived(Object.fromEntries(session.overview.tunable[method].map((field) => [field, LABELS[field]])));
  const options = $derived.by(() => {
    const tuning = Object.fromEntries(Object.entries(typed).filter(([field]) => field in labels));
    const chosen: MatchOptions = { preset, method, ...tuning };
    if (!masked) chosen.mask = false;
    if (!isLearning) chosen.learning = false;
    return chosen;
  });
  const unchanged = $derived(
    runName(options) === runName(settings.options) && options.learning === settings.options.learning,
  );
  const action = $derived.by(() => {
    if (!unchanged || !searched) return 'Find matches';
    return unsearched > 0 && !settings.matching ? `Match ${count(unsearched, 'new photo')}` : 'Review the pairs';
  });

  function scrollTo(advanced: HTMLElement) {
    if (isAdvanced) advanced.scrollIntoView();
  }

  async function run() {
    if (action !== 'Review the pairs') {
      const started = await session.run((commands) => commands.match(options));
      if (!started) return;
    }
    await session.go('review');
  }
</script>

<Panel title="Find matches" wide>
  <p>
    Baleen looks for small marks that two photos share in the same arrangement, and ranks the pairs. You can review the
    best while it works.
  </p>
  <fieldset>
    <legend>The photos show</legend>
    {#each Object.entries(PRESETS) as [value, { name, about }] (value)}
      <label>
        <input type="radio" {value} bind:group={preset} /><span>{name} <span class="muted">{about}</span></span>
      </label>
    {/each}
  </fieldset>
  <p class="muted"><ViewNote {preset} /></p>
  {#if uncropped > images / 2 && (!masked || finderIsMissing)}
    <p class="muted">
      Most of these photos have no crop. Unless the animal fills the frame, <a href="#{session.path('photos')}">
        cropping them
      </a>
      finds more matches.
    </p>
  {/if}
  <div class="row"><Button look="primary" keys={['Enter']} disabled={crops < 2} onclick={run}>{action}</Button></div>
  {#if method === 'default'}<Learning bind:isOn={isLearning} {preset} />{/if}
  <details open={firstMethod !== 'default' || isAdvanced} {@attach scrollTo}>
    <summary class="muted">Advanced</summary>
    <label class="field">
      Method
      <select bind:value={method}>
        {#each Object.entries(METHODS) as [value, name] (value)}<option {value}>{value}: {name}</option>{/each}
      </select>
    </label>
    <label class="mask">
      <input type="checkbox" bind:checked={masked} /> Find the animal in each photo, and match only what is on it
    </label>
    <NumberFields {labels} defaults={{ ...defaults.value }} bind:typed />
    <div class="row run">
      <Download name="run.txt" disabled={!searched} make={session.commands.exportRun}>Download the run file</Download>
      <span class="muted">{searched ? 'The pairs and scores of the run in use.' : 'Find matches first.'}</span>
    </div>
    <Runs />
  </details>
</Panel>

<style>
  fieldset {
    display: grid;
    gap: 6px;
    margin: 0;
    padding: 0;
    border: 0;
  }
  .mask {
    display: block;
    margin-top: 12px;
  }
  .run {
    margin-top: 12px;
  }
  legend {
    margin-bottom: 6px;
    padding: 0;
    font-weight: 600;
  }
  fieldset label {
    display: flex;
    align-items: baseline;
    gap: 8px;
  }
</style>
