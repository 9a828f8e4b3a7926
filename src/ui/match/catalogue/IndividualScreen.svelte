<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { Details } from '../../../matching/record/register.ts';
  import Button from '../../components/Button.svelte';
  import NameField from '../../components/NameField.svelte';
  import Panel from '../../components/Panel.svelte';
  import Screen from '../../components/Screen.svelte';
  import { toggleMember } from '../../components/sets.ts';
  import { savedOnLeaving } from '../../core/drafts.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, individualName } from '../../core/wording.ts';
  import CropPicture from '../crops/CropPicture.svelte';
  import PhotoDialog from './PhotoDialog.svelte';

  /** Any crop of the individual. */
  let { crop }: { crop: string } = $props();
  const session = getSession<'match'>();
  const opened = new Query(
    () => session.commands.openIndividual(crop),
    () => session.time,
  );
  const leaving = new SvelteSet<string>();
  let photo = $state<string>();

  const describe = (about: Details) => session.commands.describeIndividual(crop, about).catch(messages.problem);

  async function split() {
    if (!(await session.run((commands) => commands.splitIndividual([...leaving])))) return;
    messages.note(`Split off ${count(leaving.size, 'photo')}`);
    leaving.clear();
  }
</script>

{#if opened.value}
  {const { id, name, aliases, sex, notes, crops, encounters, merges } = $derived(opened.value)}
  {const idBesideName = $derived(name ? `${individualName({ id, name: '' })} · ` : '')}
  {const sightings = $derived(`${count(crops.length, 'photo')} in ${count(encounters.length, 'encounter')}`)}
  {const formerIds = $derived(aliases.length > 0 ? ` · was also ${aliases.join(', ')}` : '')}
  <Screen title={individualName({ id, name })} hint="{idBesideName}{sightings}{formerIds}">
    {#snippet tools()}
      <NameField value={name} placeholder="Name" shortcut draftOf={(name) => ['describeIndividual', crop, { name }]} />
      <select aria-label="Sex" bind:value={() => sex, (sex) => describe({ sex })}>
        <option value="">Sex unknown</option>
        <option value="female">Female</option>
        <option value="male">Male</option>
      </select>
    {/snippet}
    <div class="page stack">
      <textarea
        aria-label="Notes"
        placeholder="Notes"
        rows="2"
        value={notes}
        {@attach savedOnLeaving(session, (notes) => ['describeIndividual', crop, { notes }])}></textarea>
      <ol aria-label="Sightings">
        {#each encounters as photos (photos[0].id)}
          <li>
            <h2>{photos[0].date ?? 'No date'} <span class="muted">{photos.find(({ place }) => place)?.place}</span></h2>
            <div class="row">
              {#each photos as one (one.id)}
                <div class="photo">
                  <button class="plain" onclick={() => (photo = one.id)}>
                    <CropPicture crop={one} width={280} height={140} />
                  </button>
                  <label class="clip muted">
                    <input
                      type="checkbox"
                      checked={leaving.has(one.id)}
                      onchange={() => toggleMember(leaving, one.id)}
                    />
                    {one.path}{one.credit ? ` · ${one.credit}` : ''}
                  </label>
                </div>
              {/each}
            </div>
          </li>
        {/each}
      </ol>
      {#if merges.length > 0}
        <details>
          <summary>Joined by {count(merges.length, 'verdict')}</summary>
          {#each merges as [a, b] (a.id + b.id)}
            <p class="row">
              <a href="#{session.path('review', `${a.id},${b.id}`)}">{a.path} and {b.path}</a>
              <Button
                look="quiet"
                onclick={() => session.run((commands) => commands.judge([{ a: a.id, b: b.id, verdict: 'unsure' }]))}
              >
                Take back
              </Button>
            </p>
          {/each}
        </details>
      {/if}
    </div>
    {#snippet actions()}
      <Button look="quiet" keys={['B']} onclick={() => session.go('catalogue')}>Back to the catalogue</Button>
      <Button keys={['S']} disabled={leaving.size === 0} onclick={split}>Split off the ticked photos</Button>
    {/snippet}
  </Screen>
  {#if photo}<PhotoDialog crops={[photo]} start={0} onclose={() => (photo = undefined)} />{/if}
{:else if opened.answered}
  <Panel title="This photo no longer belongs to an individual">
    <a href="#{session.path('catalogue')}">Back to the catalogue</a>
  </Panel>
{/if}

<style>
  .page {
    flex: 1;
    grid-auto-rows: max-content;
    align-content: start;
    padding: 4px var(--gutter) 14px;
    overflow-y: auto;
  }
  textarea {
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    min-height: 4.2em;
    field-sizing: content;
    resize: vertical;
  }
  ol {
    margin: 0 0 0 6px;
    padding: 0;
    border-left: 2px solid var(--line);
    list-style: none;
  }
  li {
    padding: 0 0 14px 18px;
  }
  h2::before {
    content: '';
    display: inline-block;
    width: 12px;
    height: 12px;
    margin: 0 13px 0 -25px;
    border-radius: 50%;
    background: var(--accent);
  }
  h2 span {
    font-weight: 400;
  }
  .photo {
    display: grid;
    grid-template-columns: 280px;
    margin-top: 4px;
    font-size: 0.85rem;
  }
</style>
