<script lang="ts">
  import { untrack } from 'svelte';
  import type { TypedFields } from '../../../project/sort/samples/editing.ts';
  import type { Sample } from '../../../project/sort/samples/listing.ts';
  import type { SampleField } from '../../../sorting/record/samples.ts';
  import { count } from '../../core/wording.ts';
  import DetailsDialog from '../DetailsDialog.svelte';
  import { FIELDS, sampleName, shownValue } from './sample-fields.ts';

  interface Props {
    samples: Sample[];
    groups: string[];
    onsaved: () => void;
    onclose: () => void;
  }

  let { samples, groups, onsaved, onclose }: Props = $props();

  /** Nothing if the samples differ. */
  function common(textOf: (sample: Sample) => string): string | undefined {
    const texts = new Set(samples.map(textOf));
    return texts.size === 1 ? [...texts][0] : undefined;
  }

  const typedIn = (field: SampleField) => common(({ typed }) => String(typed[field] ?? ''));
  const before = untrack(() => Object.fromEntries(FIELDS.map(([field]) => [field, typedIn(field) ?? ''])));
  const texts = $state({ ...before });
  const changed: TypedFields = $derived(
    Object.fromEntries(Object.entries(texts).filter(([field, text]) => text !== before[field])),
  );

  const doubts = $derived(samples.length === 1 ? [...new Set(Object.values(samples[0].doubts))].join(' ') : '');

  function placeholderOf(field: SampleField): string {
    const imported = common((sample) => shownValue(sample.imported[field]));
    if (typedIn(field) === undefined || imported === undefined) return 'Several values';
    return imported || (field === 'date' ? 'Year-month-day' : '');
  }
</script>

<DetailsDialog
  title={samples.length === 1 ? sampleName(samples[0]) : `Edit ${count(samples.length, 'sample')}`}
  hint="{doubts} Only the fields that you change are saved. Empty one to go back to the imported value, shown in grey."
  isChanged={Object.keys(changed).length > 0}
  save={(commands) =>
    commands.describeSamples(
      samples.map(({ name }) => name),
      changed,
    )}
  {onsaved}
  {onclose}
>
  {#each FIELDS as [field, name] (field)}
    <label class="field">
      {name}
      <input
        bind:value={texts[field]}
        placeholder={placeholderOf(field)}
        list={field === 'group' ? 'groups' : undefined}
        maxlength="200"
        autocomplete="off"
      />
    </label>
  {/each}
  <datalist id="groups">
    {#each groups as group (group)}<option value={group}></option>{/each}
  </datalist>
</DetailsDialog>
