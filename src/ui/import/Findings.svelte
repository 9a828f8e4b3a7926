<script lang="ts">
  import type { ImportOptions } from '../../project/import/queue.ts';
  import type { Survey } from '../../project/import/survey.ts';
  import { Query } from '../core/query.svelte.ts';
  import { count, number } from '../core/wording.ts';
  import EncodingChoices from './EncodingChoices.svelte';
  import TablePlans from './TablePlans.svelte';

  interface Props {
    survey: (options: ImportOptions) => Promise<Survey>;
    /** What the survey gives with no encoding chosen, if it has been made already. */
    known?: Survey;
    options: ImportOptions;
    /** A Match project reads tables in its own way. */
    showsPlans?: boolean;
  }

  let { survey, known, options = $bindable(), showsPlans = true }: Props = $props();
  /** An encoding can change what a zip holds, and whether a table can be read. */
  let decoded = $state.raw<ImportOptions>();
  const surveyed = new Query(() => (known && !decoded ? Promise.resolve(known) : survey(decoded ?? {})));
  const found = $derived(surveyed.value ?? known);

  function describeImages({ images, bins, runs }: Survey): string {
    const instruments: string[] = [];
    if (bins > 0) instruments.push(count(bins, 'IFCB bin'));
    if (runs > 0) instruments.push(count(runs, 'FlowCam run'));
    if (instruments.length === 0) return count(images, 'image');
    return `${count(images, 'image')}, with those of ${instruments.join(' and ')}`;
  }

  function describe(contents: Survey): string[] {
    const { images, auxiliary, ecotaxa, tables, features, trees, raw, others } = contents;
    const lines: [files: number, text: string][] = [
      [images, describeImages(contents)],
      [auxiliary, `${count(auxiliary, 'FlowCam file')} with no single organism, to be left out`],
      [ecotaxa, count(ecotaxa, 'EcoTaxa table')],
      [tables, count(tables, ecotaxa > 0 ? 'other table' : 'table')],
      [features, `${count(features, 'set')} of features, to use in place of embedding`],
      [trees, count(trees, 'MorphoCluster tree')],
      [raw, `${count(raw, 'camera RAW file')}, which Baleen cannot read: export them as JPEG or TIFF`],
      [others, `${number(others)} more, to be skipped unless they turn out to be images`],
    ];
    return lines.filter(([files]) => files > 0).map(([, text]) => text);
  }
</script>

<div class="stack" role="status" aria-busy={surveyed.loading}>
  <ul>
    {#each found ? describe(found) : ['Looking through the files…'] as line (line)}
      <li>{line}</li>
    {:else}
      <li>{found?.undecoded.length ? 'Files whose names need an encoding' : 'No files that Baleen can use'}</li>
    {/each}
  </ul>
  {#if found?.undecoded.length}
    <EncodingChoices files={found.undecoded} bind:encodings={options} onchoose={() => (decoded = options)} />
  {/if}
  {#if found && showsPlans}<TablePlans plans={found.plans} bind:options />{/if}
</div>

<style>
  div {
    gap: 8px;
    padding: 10px 14px;
    border-radius: var(--radius);
    background: var(--sunken);
    overflow-wrap: anywhere;
  }
  ul {
    margin: 0;
    padding-left: 18px;
  }
</style>
