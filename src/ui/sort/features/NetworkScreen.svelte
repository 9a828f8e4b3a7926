<script lang="ts">
  import type { Training } from '../../../project/sort/features/heads.ts';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Download from '../../components/Download.svelte';
  import Panel from '../../components/Panel.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, duration, LEARNED, number } from '../../core/wording.ts';
  import LossCurve from './LossCurve.svelte';
  import TrainingChoices from './TrainingChoices.svelte';

  const HEADINGS = { running: 'Training now', paused: 'The training is paused', failed: 'The training has stopped' };

  const session = getSession<'sort'>();
  const { commands } = session;
  const { settings, recipe, jobs, embedded } = $derived(session.overview);
  const job = $derived(jobs.find(({ kind }) => kind === 'network'));
  const kept = $derived(settings.trainedModels?.at(0));

  let training = $state<Training>({
    learned: session.overview.sorted > 0 ? 'supervised' : 'unsupervised',
    projection: 'pca',
  });
  let epochs = $state<number | null>(null);
  let isDiscarding = $state(false);
  const choices = $derived({ ...training, epochs: epochs ?? undefined });

  const report = new Query(commands.networkReport, () => [job?.done, jobs.length].join());
  const forecast = new Query(
    () => commands.forecastNetwork(choices).catch(({ message }: Error) => message),
    () => [JSON.stringify(choices), session.time, jobs.length, embedded > 0].join(),
  );
  const plan = $derived(typeof forecast.value === 'object' ? forecast.value : undefined);
  const result = $derived(report.value?.result);
  const share = (value: number) => `${(100 * value).toFixed(1)}%`;

  async function discard() {
    isDiscarding = false;
    await session.run((commands) => commands.discardTraining());
  }
</script>

<Panel title="Train the whole network" wide>
  <p>
    Every layer of the model learns from your collection, while you go on sorting. Baleen then tests it on a tenth of
    your labelled images that it never saw, and uses it only if it beats the present model.
  </p>

  {#if report.value}
    {const { model, curves } = $derived(report.value)}
    <h2>{result ? 'The latest training' : HEADINGS[job?.state ?? 'running']}</h2>
    <p class="muted">
      {count(model.epochs, 'epoch')}, {LEARNED[model.learned]}, on {count(model.images, 'image')}.
      {#if !result}If you close the tab, it goes on from here when you open the project again.{/if}
    </p>
    {#if curves.length > 0}
      <LossCurve {curves} epochs={model.epochs} />
    {:else if !result}
      <p class="muted">Its loss curves will appear here after the first check on held-out images.</p>
    {/if}
    {#if result?.test}
      {const { images, trained, before } = $derived(result.test)}
      <p role="status">
        <strong>{trained > before ? 'It won the test.' : 'It did not win the test.'}</strong>
        A classifier was right for {share(trained)} of {number(images)} held-out images with it, and for {share(before)} with
        the model before it.
      </p>
    {:else if result}
      <p role="status"><strong>It has not been tested.</strong> That needs about 200 labelled images.</p>
    {:else}
      <div class="row"><Button onclick={() => (isDiscarding = true)}>Discard this training…</Button></div>
    {/if}
  {/if}

  {#if kept && !job}
    <p>
      {recipe === 'trained' ? 'In use' : 'Kept, and not in use'}: a {LEARNED[kept.learned]} network, trained on
      {count(kept.images, 'image')}.
    </p>
    <div class="row">
      <Download name="network.onnx" make={commands.exportNetwork}>Save it as ONNX</Download>
      {#if recipe === 'trained'}
        <Button onclick={() => session.run((commands) => commands.chooseRecipe(undefined))}>Stop using it</Button>
      {:else}
        {#if result?.hash === kept.hash}
          <Button onclick={() => commands.testNetworkAgain().catch(messages.problem)}>Test it again</Button>
        {/if}
        <Button onclick={() => session.run((commands) => commands.chooseRecipe('trained'))}>Use it anyway</Button>
      {/if}
    </div>
  {/if}

  {#if !job}
    {#if report.value || kept}<h2>Another training</h2>{/if}
    <TrainingChoices bind:training>
      <label class="field">
        Epochs (passes over the images)
        <input type="number" min="1" step="1" placeholder={String(plan?.epochs ?? '')} bind:value={epochs} />
      </label>
    </TrainingChoices>
    <p class="muted" aria-live="polite">
      {#if plan}
        {count(plan.epochs, 'epoch')} on {count(plan.images, 'image')} will take about {duration(plan.seconds)} on this device.
      {:else}
        {forecast.value ?? 'Timing this device…'}
      {/if}
    </p>
  {/if}
  <div class="row">
    {#if !job}
      <Button look="primary" disabled={!plan} onclick={() => session.run((commands) => commands.trainNetwork(choices))}>
        Train
      </Button>
    {/if}
    <span class="grow"></span>
    <a href="#{session.path('images', 'features')}">Back to the models</a>
  </div>
</Panel>
{#if isDiscarding}
  <Dialog title="Discard this training?" onclose={() => (isDiscarding = false)}>
    <p>What the network has learned so far is lost. Your labels and the present model stay as they are.</p>
    {#snippet actions()}<Button look="primary" onclick={discard}>Discard</Button>{/snippet}
  </Dialog>
{/if}

<style>
  h2 {
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
</style>
