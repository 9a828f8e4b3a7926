<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { upperFirst } from 'es-toolkit';
  import type { SingleDetail } from '../../../matching/record/individual.ts';
  import type { Details } from '../../../matching/record/register.ts';
  import type { IndividualPage } from '../../../project/match/catalogue/individual-page.ts';
  import Button from '../../components/Button.svelte';
  import NameField from '../../components/NameField.svelte';
  import { saveDraft, savedOnLeaving, type Draft } from '../../core/drafts.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import IdsDialog from './IdsDialog.svelte';
  import OwnColumns from './OwnColumns.svelte';
  import { DETAILS, fullName } from './wording.ts';

  let { page }: { page: IndividualPage } = $props();
  const session = getSession<'match'>();
  const { key, id, aliases, name, notes, columns, disputed, mothers, headings } = $derived(page);
  const disputes = $derived(Object.entries(disputed) as [SingleDetail, string[]][]);
  const CHOICES = {
    sex: { female: 'Female', male: 'Male' },
    status: { alive: 'Alive', missing: 'Missing', dead: 'Dead' },
  };
  let editsIds = $state(false);

  const draftOf = (details: Details): Draft => ['describeIndividual', key, details];
  const describe = (detail: SingleDetail, value: string) => saveDraft(session, draftOf({ [detail]: value }));

  /** A value that was refused must not stay on screen as if it were saved. */
  async function onchange(detail: SingleDetail, field: HTMLInputElement | HTMLSelectElement) {
    if (field instanceof HTMLInputElement) field.blur();
    if (!(await describe(detail, field.value.trim()))) field.value = page[detail];
  }

  function wordFor(detail: SingleDetail, value: string): string {
    const mother = detail === 'mother' && mothers.find((one) => one.key === value);
    return mother ? fullName(mother) : upperFirst(value);
  }
</script>

{#snippet menu(detail: 'sex' | 'status')}
  <label>
    <span>{DETAILS[detail]}</span>
    <select
      aria-label={DETAILS[detail]}
      value={page[detail]}
      onchange={({ currentTarget }) => onchange(detail, currentTarget)}
    >
      <option value="">{disputed[detail] ? 'Disputed' : 'Unknown'}</option>
      {#each Object.entries(CHOICES[detail]) as [value, word] (value)}<option {value}>{word}</option>{/each}
    </select>
  </label>
{/snippet}

{#if disputes.length > 0}
  <section class="disputes" aria-label="Disputed details">
    <p><strong>Merged records disagree.</strong> Choose one.</p>
    {#each disputes as [detail, values] (detail)}
      <div class="line" role="group" aria-label="Settle the {DETAILS[detail].toLowerCase()}">
        <span>{DETAILS[detail]}</span>
        <div class="row">
          {#each [...values, ''] as value (value)}
            <Button look={value ? undefined : 'quiet'} onclick={() => describe(detail, value)}>
              <span class="clip">{wordFor(detail, value) || 'Unknown'}</span>
            </Button>
          {/each}
        </div>
      </div>
    {/each}
  </section>
{/if}

<section aria-label="Details">
  <div class="line">
    <span>Id</span>
    <div class="ids">
      <p class="grow">
        <strong>{id}</strong>
        {#if aliases.length > 0}<span class="muted">also {aliases.join(', ')}</span>{/if}
      </p>
      <Button
        look="icon"
        keys={['I']}
        aria-label="Change the id or add an alias"
        title="Change the id or add an alias"
        onclick={() => (editsIds = true)}
      >
        <Pencil size={15} />
      </Button>
    </div>
  </div>
  <div class="line">
    <span>Name</span>
    <NameField value={name} placeholder="Name" shortcut draftOf={(name) => draftOf({ name })} />
  </div>
  {@render menu('sex')}
  <label>
    <span>{DETAILS.birthYear}</span>
    <input
      value={page.birthYear}
      inputmode="numeric"
      maxlength="4"
      placeholder={disputed.birthYear ? 'Disputed' : 'Unknown'}
      onchange={({ currentTarget }) => onchange('birthYear', currentTarget)}
    />
  </label>
  {@render menu('status')}
  <textarea
    aria-label="Notes"
    placeholder="Notes"
    rows="2"
    maxlength="5000"
    value={notes}
    {@attach savedOnLeaving(session, (notes) => draftOf({ notes }))}></textarea>
  <OwnColumns {columns} headings={headings.individual} draftOf={(columns) => draftOf({ columns })} />
</section>

{#if editsIds}<IdsDialog individual={page} onclose={() => (editsIds = false)} />{/if}

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 10px 14px;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--surface);
  }
  .disputes {
    border-color: var(--mark);
    font-size: 0.9rem;
  }
  .row {
    --control: 32px;
    --inset: 8px;
    gap: 4px;
  }
  label,
  .line {
    display: grid;
    grid-template-columns: 5.6rem minmax(0, 1fr);
    align-items: center;
    gap: 8px;
  }
  :is(label, .line) > span {
    color: var(--muted);
    font-size: 0.9rem;
  }
  .line > :global(input) {
    width: 100%;
  }
  .ids {
    display: flex;
    align-items: center;
  }
  .ids .muted {
    display: block;
    font-size: 0.85rem;
  }
  textarea {
    min-height: 4.2em;
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    field-sizing: content;
    resize: vertical;
  }
</style>
