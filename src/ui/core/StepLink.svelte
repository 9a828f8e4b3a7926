<script lang="ts">
  import { getSession } from './session.svelte.ts';
  import type { Step } from './steps.ts';
  import { number } from './wording.ts';

  interface Props {
    to: Step;
    isCurrent: boolean;
    isNext: boolean;
    look?: 'tab' | 'pill';
  }

  let { to, isCurrent, isNext, look = 'tab' }: Props = $props();
  const session = getSession();
  const [id, name, waiting] = $derived(to);
</script>

<a
  href="#/project/{session.id}/{id}"
  aria-current={isCurrent ? 'step' : undefined}
  class={[look, { next: isNext }]}
  title={isNext ? 'Suggested next' : undefined}
>
  {name}{#if waiting}<small>{waiting === 'unknown' ? '…' : number(waiting)}</small>{/if}
</a>

<style>
  a {
    display: flex;
    align-items: center;
    gap: 5px;
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
    outline-offset: -4px;
  }
  a:hover,
  a[aria-current] {
    color: var(--text);
  }
  .tab {
    height: 48px;
    padding: 3px 9px 0;
    border-bottom: 3px solid transparent;
  }
  .tab[aria-current] {
    border-color: var(--accent);
  }
  .pill {
    height: 30px;
    padding: 0 10px;
    border-radius: 15px;
    font-size: 0.9rem;
    outline-offset: -2px;
  }
  .pill[aria-current] {
    background: var(--accent-soft);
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
  .pill[aria-current] small {
    background: var(--surface);
  }
  @media (width < 700px), (height < 500px) {
    .tab {
      height: 34px;
      padding-inline: 7px;
      font-size: 0.85rem;
    }
    .pill {
      gap: 3px;
      padding-inline: 6px;
      font-size: 0.8rem;
    }
    .pill small {
      padding-inline: 4px;
    }
  }
  @media (width < 400px) {
    .tab {
      gap: 3px;
      padding-inline: 4px;
    }
  }
</style>
