<script lang="ts">
  import { getSession } from './session.svelte.ts';
  import type { Step } from './steps.ts';
  import { number } from './wording.ts';

  let { steps, step }: { steps: Step[]; step?: string | null } = $props();
  const session = getSession();
  const next = $derived(session.overview.next);

  /** On a phone the steps scroll sideways. */
  function centreCurrent(bar: HTMLElement) {
    const link = bar.querySelector<HTMLElement>(`[href$="/${step}"]`);
    if (link) bar.scrollLeft = link.offsetLeft - (bar.clientWidth - link.offsetWidth) / 2;
  }
</script>

<nav aria-label="Steps" class="sideways" {@attach centreCurrent}>
  {#each steps as [id, name, waiting] (id)}
    <a
      href="#/project/{session.id}/{id}"
      aria-current={id === step ? 'step' : undefined}
      class={{ next: id === next }}
      title={id === next ? 'Suggested next' : undefined}
    >
      {name}{#if waiting}<small>{waiting === 'unknown' ? '…' : number(waiting)}</small>{/if}
    </a>
  {/each}
</nav>

<style>
  nav {
    position: relative;
    justify-content: safe center;
  }
  a {
    display: flex;
    align-items: center;
    gap: 5px;
    height: 48px;
    padding: 3px 9px 0;
    border-bottom: 3px solid transparent;
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
    outline-offset: -4px;
  }
  a:hover,
  a[aria-current] {
    color: var(--text);
  }
  a[aria-current] {
    border-color: var(--accent);
  }
  a.next {
    color: var(--accent);
  }
  .next::before {
    content: '';
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: currentColor;
  }
  small {
    padding: 0 6px;
    border-radius: 9px;
    background: var(--sunken);
    color: var(--muted);
    font-size: 0.75rem;
  }
  @media (width < 700px), (height < 500px) {
    a {
      height: 34px;
      padding-inline: 7px;
      font-size: 0.85rem;
    }
  }
</style>
