<script lang="ts">
  import { getSession } from './session.svelte.ts';
  import StepLink from './StepLink.svelte';
  import { tabOf, type Place } from './steps.ts';

  let { places, step }: { places: Place[]; step?: string | null } = $props();
  const session = getSession();
  const next = $derived(session.overview.next);
  const here = $derived(places.find(({ steps }) => steps.some(([id]) => id === step)));
  const within = $derived(here && here.steps.length > 1 ? here : undefined);

  /** On a phone the steps scroll sideways. */
  function centreCurrent(bar: HTMLElement) {
    const link = step && bar.querySelector<HTMLElement>('[aria-current]');
    if (link) bar.scrollLeft = link.offsetLeft - (bar.clientWidth - link.offsetWidth) / 2;
  }
</script>

<!-- The top bar's grid lays out the two rows of links, by the names of their areas. -->
<nav aria-label="Steps">
  <div class="places sideways" {@attach centreCurrent}>
    {#each places as place (place.name)}
      {const tab = $derived(tabOf(place, next))}
      <StepLink to={tab} isCurrent={place === here} isNext={tab[0] === next && place !== within} />
    {/each}
  </div>
  {#if within}
    <div class="steps sideways" role="group" aria-label={within.name} {@attach centreCurrent}>
      {#each within.steps as to (to[0])}
        <StepLink {to} look="pill" isCurrent={to[0] === step} isNext={to[0] === next} />
      {/each}
    </div>
  {/if}
</nav>

<style>
  nav {
    display: contents;
  }
  div {
    position: relative;
  }
  .places {
    grid-area: places;
    justify-content: safe center;
  }
  .steps {
    grid-area: steps;
  }
  @media (width >= 700px) {
    .steps {
      padding-left: 12px;
      border-left: 1px solid var(--line);
    }
  }
</style>
