<script lang="ts">
  import type { IndividualCard } from '../../../project/match/catalogue/cards.ts';
  import type { IndividualPage } from '../../../project/match/catalogue/individual-page.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, individualName } from '../../core/wording.ts';
  import IndividualPicker from './IndividualPicker.svelte';
  import IndividualTile from './IndividualTile.svelte';
  import { dotted } from './wording.ts';

  /** Its family and its associates. */
  let { page }: { page: IndividualPage } = $props();
  const session = getSession<'match'>();
  const { key, sex, mothers, calves, associates } = $derived(page);
  const family = $derived([key, ...[...mothers, ...calves].map((relative) => relative.key)]);
  const FIRST_ASSOCIATES = 6;
  let showsAll = $state(false);
  let picking = $state<'mother' | 'calf'>();

  async function setMother(calf: string, mother: string) {
    if (await session.run((commands) => commands.describeIndividual(calf, { mother }))) picking = undefined;
  }

  /** A calf that has a mother is not taken from her unasked. */
  async function addCalf(calf: string) {
    const done = await session.run(async (commands) => {
      const {
        id,
        mothers: [hers],
      } = (await commands.openIndividual(calf))!;
      if (hers) throw new Error(`${id} is the calf of ${hers.id}. You can change that on its own page.`);
      await commands.describeIndividual(calf, { mother: key });
    });
    if (done) picking = undefined;
  }
</script>

{#snippet tile(individual: IndividualCard, caption: string)}
  <IndividualTile {individual} {caption} href="#{session.path('catalogue', individual.key)}" />
{/snippet}

<section>
  <header class="row">
    <h2 class="grow">Family</h2>
    {#if page.mother}
      <button class="plain" onclick={() => setMother(key, '')}>Remove mother</button>
    {:else}
      <button class="plain" onclick={() => (picking = 'mother')}>Choose mother…</button>
    {/if}
    {#if sex !== 'male'}<button class="plain" onclick={() => (picking = 'calf')}>Add calf…</button>{/if}
  </header>
  <div class="tiles">
    {#each mothers as mother (mother.key)}{@render tile(mother, page.mother ? 'Mother' : 'Mother, disputed')}{/each}
    {#each calves as calf (calf.key)}{@render tile(
        calf,
        dotted('Calf', calf.birthYear && `born ${calf.birthYear}`),
      )}{/each}
  </div>
  {#if family.length === 1}<p class="muted">No mother or calf is recorded.</p>{/if}
</section>

<section>
  <header class="row">
    <h2 class="grow">Associates</h2>
    {#if !showsAll && associates.length > FIRST_ASSOCIATES}
      <button class="plain" onclick={() => (showsAll = true)}>Show all {associates.length}</button>
    {/if}
  </header>
  <div class="tiles">
    {#each showsAll ? associates : associates.slice(0, FIRST_ASSOCIATES) as { individual, encounters, last } (individual.key)}
      {@render tile(individual, dotted(count(encounters, 'sighting'), last && `last ${last.slice(0, 'YYYY'.length)}`))}
    {/each}
  </div>
  {#if associates.length === 0}
    <p class="muted">None has been in one photo with it, or at one place within half an hour.</p>
  {/if}
</section>

{#if picking}
  <IndividualPicker
    title="{picking === 'mother' ? 'The mother' : 'A calf'} of {individualName(page)}"
    offers={(one) => !family.includes(one.key)}
    onpick={(picked) => (picking === 'mother' ? setMother(key, picked.key) : addCalf(picked.key))}
    onclose={() => (picking = undefined)}
  />
{/if}

<style>
  header {
    gap: 0 16px;
    min-height: 32px;
  }
  button {
    min-height: 30px;
    color: var(--accent);
  }
  button,
  p {
    font-size: 0.87rem;
  }
  .tiles {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(150px, 1fr));
    gap: 4px 10px;
  }
</style>
