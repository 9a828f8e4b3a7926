<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Download from '../../components/Download.svelte';
  import Figures from '../../components/Figures.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import ClassifierLabels from './ClassifierLabels.svelte';
  import EarlierWorkButton from './EarlierWorkButton.svelte';

  const session = getSession<'sort'>();
  const { commands } = session;
  const { settings, jobs, images, sorted, clusterable, prediction, toValidate } = $derived(session.overview);
  const isWorking = $derived(jobs.some(({ kind, state }) => ['teach', 'predict'].includes(kind) && state !== 'failed'));
  const isWaiting = $derived(!!settings.isPredictionDue && !isWorking);
  const revised = $derived(settings.revised);
  const classifier = new Query(commands.classifierSummary, () => [revised, isWorking, session.busy]);
  const summary = new Query(commands.predictionSummary, () => [session.time, images]);
  const earlier = $derived(classifier.value?.earlier);
  const isBusy = $derived(session.busy || isWorking);
  const canPredict = $derived(clusterable > 0 && (sorted > 0 || earlier !== undefined));

  const title = $derived.by(() => {
    if (isWorking) return 'The classifier is at work…';
    return prediction ? `Predicted by “${prediction.source}”` : 'Predict the rest';
  });

  async function review() {
    if (await session.run(() => commands.reviewPredictions('surest'))) await session.go('validate');
  }

  async function clusterUnfamiliar() {
    if (await session.run(() => commands.cluster())) await session.go('validate');
  }
</script>

<Panel {title} wide>
  {#if prediction && summary.value}
    {const { predicted, sure, unfamiliar, unpredicted } = $derived(summary.value)}
    <Figures
      figures={[
        [number(predicted), 'have a predicted label'],
        [number(sure), 'of those score over 0.9'],
        [number(unfamiliar), 'are unfamiliar'],
        [number(sorted), 'are sorted'],
      ]}
    />
    <p class="muted">
      Predictions go into the counts, marked as predicted. They are not sorted until you have checked them.
      {#if unpredicted > 0}{count(unpredicted, 'other image')} will get one if you predict again.{/if}
    </p>
    <div class="row">
      {#if toValidate > 0}
        <Button look="primary" keys={['Enter']} onclick={() => session.go('validate')}>
          Validate {count(toValidate, session.overview.arePagesWaiting ? 'page' : 'cluster')}
        </Button>
      {:else}
        <Button look="primary" keys={['Enter']} disabled={isBusy || predicted === 0} onclick={review}>
          Go through each label
        </Button>
      {/if}
      {#if session.overview.unfamiliarToCluster > 0 && toValidate === 0}
        <Button keys={['C']} disabled={isBusy} onclick={clusterUnfamiliar}>Cluster the unfamiliar</Button>
      {/if}
      <Button keys={['P']} disabled={isBusy || !canPredict} onclick={() => session.run(() => commands.predictRest())}>
        Predict again
      </Button>
      <Button look="quiet" disabled={isBusy} onclick={() => session.run(() => commands.withdrawPredictions())}>
        Withdraw the predictions
      </Button>
    </div>
  {:else}
    <p>
      A classifier learns your labels, or those of earlier work, and gives each unsorted image a label and a score.
      Images like nothing that it knows are left for clustering.
    </p>
    {#if isWaiting}
      <p role="status">It will predict as soon as there are images, and all are embedded.</p>
    {:else if !isWorking}
      <div class="row">
        <Button
          look="primary"
          keys={['Enter']}
          disabled={isBusy || !canPredict}
          onclick={() => session.run(() => commands.predictRest())}
        >
          Predict the rest
        </Button>
        {#if sorted === 0 && earlier === undefined}
          <span class="muted">Label some images first, or start from earlier work.</span>
        {/if}
      </div>
    {/if}
  {/if}
  {#if sorted > 0 && clusterable > 0}
    <p class="muted">
      Scores are measured on labelled images. What is left after sorting is harder, so there they run too high.
    </p>
  {/if}

  <div class="offers">
    {#if earlier === undefined}
      <EarlierWorkButton />
      <p>Another project in this browser, or a classifier file.</p>
    {:else}
      <Button disabled={session.busy} onclick={() => session.run(() => commands.dropEarlierWork())}>
        Stop using earlier work
      </Button>
      <p>This project builds on “{earlier}”. What you have sorted will stay.</p>
    {/if}
    <Download
      name="classifier.baleen-classifier"
      disabled={isWorking || (sorted === 0 && earlier === undefined)}
      make={commands.exportClassifier}
    >
      Save the classifier
    </Download>
    <p>One file with all that this project knows, for the next collection.</p>
  </div>
  {#if classifier.value?.latest}<ClassifierLabels classifier={classifier.value.latest} />{/if}
</Panel>
