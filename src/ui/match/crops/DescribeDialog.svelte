<script lang="ts">
  import { mapValues, uniq } from 'es-toolkit';
  import type { Facts, Grades } from '../../../matching/decisions.ts';
  import type { Photo } from '../../../project/match/crops/photos.ts';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import { PIGMENT_NAMES, QUALITY_NAMES, VIEW_NAMES } from './grade-names.ts';
  import ViewNote from './ViewNote.svelte';

  let { photos, onclose }: { photos: Photo[]; onclose: () => void } = $props();
  const session = getSession<'match'>();
  const numbered = (names: string[]) => names.map((name, i) => [i + 1, `${i + 1}: ${name}`]);
  const MENUS = [
    { grade: 'view', label: 'View', choices: Object.entries(VIEW_NAMES) },
    { grade: 'quality', label: 'Quality', choices: numbered(QUALITY_NAMES) },
    { grade: 'pigment', label: 'Pigment', choices: numbered(PIGMENT_NAMES) },
  ] as const;
  const FIELDS = [
    ['date', 'Date'],
    ['place', 'Place'],
    ['credit', 'Photographer'],
  ] as const;
  const SEVERAL = 'several';

  /** Only what the person has touched is saved. An empty value takes one away. */
  const chosen: Partial<Record<keyof Grades, string | number>> = $state({});
  const typed: Partial<Record<(typeof FIELDS)[number][0], string>> = $state({});
  let problem = $state('');
  const crops = $derived(photos.flatMap(({ graded }) => graded));
  const isTouched = $derived(Object.keys({ ...chosen, ...typed }).length > 0);

  async function save(event: SubmitEvent) {
    event.preventDefault();
    const grades = mapValues({ ...chosen }, (value) => value || undefined) as Grades;
    const facts: Facts = mapValues({ ...typed }, (text) => text?.trim());
    const ids = crops.map(({ id }) => id);
    // A message on the screen behind would be hidden by this dialog.
    await session.run((commands) =>
      commands.describePhotos(ids, { grades, facts }).then(onclose, ({ message }: Error) => (problem = message)),
    );
  }
</script>

<Dialog title="Describe {count(photos.length, 'photo')}" {onclose}>
  <form id="description" onsubmit={save}>
    {#each FIELDS as [fact, label] (fact)}
      {const values = $derived(uniq(photos.map(({ facts }) => facts[fact] ?? '')))}
      {const example = $derived(fact === 'date' ? 'year-month-day' : '')}
      <label class="field">
        {label}
        <input
          maxlength="200"
          placeholder={values.length > 1 ? 'Several' : example}
          bind:value={
            () => typed[fact] ?? (values.length > 1 ? '' : values[0]),
            (text) => {
              // A field that held several values looks untouched when it is empty, so it must change nothing.
              if (values.length > 1 && !text) delete typed[fact];
              else typed[fact] = text;
            }
          }
        />
      </label>
    {/each}
    {#each MENUS as { grade, label, choices } (grade)}
      {const values = $derived(uniq(crops.map(({ grades }) => grades[grade] ?? '')))}
      <label class="field">
        {label}
        <select
          bind:value={
            () => chosen[grade] ?? (values.length > 1 ? SEVERAL : values[0]),
            (value) => {
              if (value === SEVERAL) delete chosen[grade];
              else chosen[grade] = value;
            }
          }
        >
          {#if values.length > 1}<option value={SEVERAL}>Several</option>{/if}
          <option value="">Not given</option>
          {#each choices as [value, name] (value)}<option {value}>{name}</option>{/each}
        </select>
      </label>
    {/each}
  </form>
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  <p class="muted">
    What you leave alone stays as it is.
    {#if crops.length > photos.length}The view and grades go to every animal in these photos.{/if}
    <ViewNote />
  </p>
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button look="primary" type="submit" form="description" disabled={!isTouched}>Save</Button>
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    grid-template: repeat(3, auto) / repeat(2, minmax(0, 1fr));
    grid-auto-flow: column;
    gap: 10px 14px;
  }
  input,
  select {
    width: 100%;
  }
  p {
    font-size: 0.85rem;
  }
  .problem {
    color: var(--danger);
  }
</style>
