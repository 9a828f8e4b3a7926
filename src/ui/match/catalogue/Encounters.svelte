<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import type { EncounterCard, IndividualPage } from '../../../project/match/catalogue/individual-page.ts';
  import Button from '../../components/Button.svelte';
  import { toggleMember } from '../../components/sets.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import OwnColumns from './OwnColumns.svelte';
  import Portrait from './Portrait.svelte';
  import { dotted } from './wording.ts';

  interface Props {
    page: IndividualPage;
    /** The crops to split off. */
    ticked: SvelteSet<string>;
    onopen: (crop: string) => void;
  }

  let { page, ticked, onopen }: Props = $props();
  const session = getSession<'match'>();
  const { encounters, matches, headings } = $derived(page);

  const degrees = (value: number, sides: string) => `${Math.abs(value).toFixed(3)}° ${sides[Number(value < 0)]}`;

  function positionOf({ latitude, longitude }: EncounterCard): string {
    if (latitude === undefined || longitude === undefined) return '';
    return `${degrees(latitude, 'NS')} ${degrees(longitude, 'EW')}`;
  }

  const takeBack = (a: string, b: string) => session.run((commands) => commands.judge([{ a, b, verdict: 'unsure' }]));
</script>

<header class="row">
  <h2>Encounters</h2>
  {#if page.crops.length > 1}<p class="muted">Tick a photo if it is of another animal.</p>{/if}
</header>
<ol aria-label="Encounters">
  {#each encounters as encounter (encounter.crops[0].id)}
    {const { date, time, place, credit, crops, columns } = $derived(encounter)}
    {const ids = $derived(crops.map(({ id }) => id))}
    <li>
      <div class="when">
        <h3>{date ?? 'No date'}</h3>
        {#if place}<p>{place}</p>{/if}
        <p class="muted">{positionOf(encounter)}</p>
        <p class="muted">{dotted(time, credit)}</p>
      </div>
      <div class="what">
        {#each crops as crop (crop.id)}
          <div class="photo">
            <button class="plain" aria-label="Open {crop.path}" onclick={() => onopen(crop.id)}>
              <Portrait {crop} />
            </button>
            <label class="clip muted">
              {#if page.crops.length > 1}
                <input type="checkbox" checked={ticked.has(crop.id)} onchange={() => toggleMember(ticked, crop.id)} />
              {/if}
              {dotted(crop.isAside && 'Set aside', crop.path)}
            </label>
          </div>
        {/each}
        <OwnColumns {columns} headings={headings.encounter} draftOf={(cells) => ['describeEncounter', ids, cells]} />
      </div>
    </li>
  {/each}
</ol>
{#if encounters.length === 0}<p class="muted">It has no photos in this project.</p>{/if}
{#if matches.length > 0}
  <details>
    <summary>Joined by {count(matches.length, 'verdict')}</summary>
    {#each matches as [a, b] (a.id + b.id)}
      <p class="row">
        <a href="#{session.path('review', `${a.id},${b.id}`)}">{a.path} and {b.path}</a>
        <Button look="quiet" onclick={() => takeBack(a.id, b.id)}>Take back</Button>
      </p>
    {/each}
  </details>
{/if}

<style>
  header {
    justify-content: space-between;
    row-gap: 0;
  }
  ol {
    margin: 10px 0 0 5px;
    padding: 0;
    list-style: none;
  }
  li {
    position: relative;
    display: flex;
    flex-wrap: wrap;
    gap: 4px 16px;
    padding: 0 0 14px 16px;
    border-left: 2px solid var(--line);
  }
  li::before {
    content: '';
    position: absolute;
    top: 5px;
    left: -7px;
    width: 12px;
    height: 12px;
    border-radius: 50%;
    background: var(--accent);
  }
  h3 {
    margin: 0;
    font-size: 1rem;
    font-weight: 600;
  }
  .when {
    flex: 1 1 160px;
    min-width: 0;
  }
  header p,
  .when .muted,
  label {
    font-size: 0.82rem;
  }
  .what {
    flex: 1000 1 400px;
    min-width: 0;
    display: grid;
    align-items: start;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 260px), 1fr));
    gap: 4px 10px;
  }
  .photo {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
  }
  label {
    padding-block: 3px;
  }
  button {
    cursor: zoom-in;
  }
  a {
    overflow-wrap: anywhere;
  }
</style>
