<script lang="ts">
  import type { Publication } from '../../storage/schema.ts';
  import { savedOnLeaving, saveDraft } from '../core/drafts.ts';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';

  type Field = [field: keyof Publication, name: string, placeholder?: string];

  /** `more` are asked for besides those of any data set. */
  let { more = [] }: { more?: Field[] } = $props();
  const session = getSession();
  const LICENCES: Publication['licence'][] = ['CC BY 4.0', 'CC0 1.0', 'CC BY-NC 4.0'];
  const FIELDS: Field[] = [
    ['title', 'Title'],
    ['contact', 'Contact'],
    ['email', 'E-mail'],
    ['institution', 'Institution'],
    ['identifiedBy', 'Identified by', 'Names, with | between them'],
    ['country', 'Country code', 'Such as NO; XZ for the high seas'],
  ];
  const stamp = $derived(JSON.stringify(session.overview.settings.publication));
  const publication = new Query(session.commands.publication, () => stamp);
  const saving = (field: keyof Publication) =>
    savedOnLeaving(session, (typed) => ['describePublication', { [field]: typed.trim() }]);
</script>

{#if publication.value}
  {const values = $derived(publication.value)}
  <div class="fields">
    {#each [...more, ...FIELDS] as [field, name, placeholder] (field)}
      {const value = $derived(values[field])}
      <label class="field">{name} <input {value} {placeholder} maxlength="300" {@attach saving(field)} /></label>
    {/each}
    <label class="field">
      Licence
      <select bind:value={() => values.licence, (licence) => saveDraft(session, ['describePublication', { licence }])}>
        {#each LICENCES as licence (licence)}<option>{licence}</option>{/each}
      </select>
    </label>
    {const abstract = $derived(values.abstract)}
    <label class="field whole">
      Abstract <textarea rows="2" maxlength="10000" value={abstract} {@attach saving('abstract')}></textarea>
    </label>
  </div>
{/if}

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 220px), 1fr));
    gap: 10px 12px;
    font-size: 0.9rem;
  }
  .whole {
    grid-column: 1 / -1;
  }
  textarea {
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    resize: vertical;
  }
</style>
