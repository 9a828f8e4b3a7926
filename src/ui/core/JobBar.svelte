<script lang="ts">
  import type { JobStatus } from '../../project/core/jobs.ts';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { getSession } from './session.svelte.ts';
  import { duration, number } from './wording.ts';

  let { job }: { job: JobStatus } = $props();
  const { commands } = getSession();
  const name = $derived(
    {
      import: 'Importing',
      embed: 'Embedding',
      cluster: 'Clustering',
      map: 'Drawing the map',
      compare: 'Comparing',
      train: 'Training',
      network: 'Training the network',
      doubt: 'Looking for mistakes',
      teach: 'Reading the earlier work',
      predict: 'Classifier',
      export: 'Exporting',
      find: 'Finding the animals',
      crop: 'Storing crops',
      measure: 'Measuring',
      match: 'Matching',
      improve: 'Improving the matches',
      index: 'Getting ready to identify',
    }[job.kind],
  );

  const facts = $derived.by(() => {
    const { kind, done, total, rate, state, detail } = job;
    const pace = rate && state === 'running' ? rate : 0;
    // The steps of these jobs are not images, so a count of them would mean nothing to the person.
    const hasOwnUnits =
      kind === 'cluster' ||
      kind === 'map' ||
      ['Fitting the head', 'Learning from the surest pairs', 'Learning the labels'].includes(detail);
    const parts = detail ? [detail] : [];
    if (!hasOwnUnits && total > 0) {
      // Training sees each image many times.
      const unit = kind === 'network' && !detail ? ' views' : '';
      parts.push(`${number(done)} of ${number(total)}${unit}`);
      if (pace > 0) parts.push(`${pace < 10 ? pace.toFixed(1) : number(pace)} a second`);
    }
    if (pace > 0) parts.push(`${duration((total - done) / pace)} left`);
    if (state === 'paused') parts.push('paused');
    return parts;
  });
</script>

<Banner urgency="progress" problem={job.state === 'failed'}>
  {#if job.state === 'failed'}
    <span class="grow"><strong>{name} stopped.</strong> {job.detail}</span>
    <Button onclick={() => commands.resume(job.kind)}>Try again</Button>
  {:else}
    <strong>{name}</strong>
    <progress aria-label={name} value={job.done} max={job.total || 1}></progress>
    <span class="grow clip">{facts.join(' · ') || 'Starting…'}</span>
    {#if job.state === 'paused'}
      <Button look="quiet" onclick={() => commands.resume(job.kind)}>Resume</Button>
    {:else if !['cluster', 'map', 'crop', 'train', 'doubt', 'teach', 'predict'].includes(job.kind)}
      <Button look="quiet" onclick={() => commands.pause(job.kind)}>Pause</Button>
    {/if}
  {/if}
  {#if job.kind === 'train' || job.kind === 'doubt' || job.kind === 'teach' || job.kind === 'predict' || job.kind === 'compare' || job.kind === 'export'}
    {const kind = $derived(job.kind)}
    <Button look="quiet" onclick={() => commands.cancel(kind)}>Cancel</Button>
  {/if}
</Banner>

<style>
  progress {
    width: min(220px, 18vw);
  }
</style>
