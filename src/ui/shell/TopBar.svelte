<script lang="ts">
  import Help from '@lucide/svelte/icons/keyboard';
  import Save from '@lucide/svelte/icons/hard-drive-download';
  import Redo from '@lucide/svelte/icons/redo-2';
  import Undo from '@lucide/svelte/icons/undo-2';
  import type { Snippet } from 'svelte';
  import Button from '../components/Button.svelte';
  import { messages } from '../messages.svelte.ts';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { number, VERBS } from '../wording.ts';
  import BackupDialog from './BackupDialog.svelte';
  import KeysDialog from './KeysDialog.svelte';

  interface Props {
    /** Each step's id, name, and how much is waiting there. */
    steps: [string, string, number?][];
    step?: string | null;
    reverse: (direction: 'undo' | 'redo') => void;
    score: Snippet;
  }

  let { steps, step, reverse, score }: Props = $props();
  const session = getSession();
  const overview = $derived(session.overview);
  let dialog = $state<'backup' | 'keys'>();
  const path = new Query(session.commands.computePath);
  const device = $derived.by(() => {
    const model = 'provider' in overview && overview.provider && (overview.provider === 'webgpu' ? 'gpu' : 'cpu');
    return [...new Set([path.value, model].filter(Boolean))].join(' + ').toUpperCase();
  });

  function rename({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const name = (input.value = input.value.trim() || overview.settings.name);
    session.commands.configure({ name }).catch(messages.problem);
    input.blur();
  }
</script>

<header>
  <div class="project">
    <a href="#/" aria-label="All projects" title="All projects">
      <img src="./icon.svg" alt="" width="30" height="30" />
    </a>
    <input aria-label="Project name" class="clip" value={overview.settings.name} maxlength="200" onchange={rename} />
  </div>

  <nav aria-label="Steps">
    {#each steps as [id, name, waiting] (id)}
      <a
        href="#/project/{session.id}/{id}"
        aria-current={id === step ? 'step' : undefined}
        class={{ next: id === overview.next }}
        title={id === overview.next ? 'Suggested next' : undefined}
      >
        {name}{#if waiting}<small>{number(waiting)}</small>{/if}
      </a>
    {/each}
  </nav>

  <div class="status">
    {@render score()}
    {#if device}
      <small title="Baleen is computing on this device’s {path.value === 'gpu' ? 'graphics card' : 'processor'}">
        {device}
      </small>
    {/if}
    <Button
      look="icon"
      keys={['Ctrl+Z']}
      aria-label="Undo"
      title={overview.undo && `Undo ${VERBS[overview.undo]} (Ctrl+Z)`}
      disabled={!overview.undo}
      onclick={() => reverse('undo')}
    >
      <Undo size={18} />
    </Button>
    <Button
      look="icon"
      keys={['Ctrl+Shift+Z', 'Ctrl+Y']}
      aria-label="Redo"
      title={overview.redo && `Redo ${VERBS[overview.redo]} (Ctrl+Shift+Z)`}
      disabled={!overview.redo}
      onclick={() => reverse('redo')}
    >
      <Redo size={18} />
    </Button>
    <Button look="icon" aria-label="Back up" title="Back up" onclick={() => (dialog = 'backup')}>
      <Save size={18} />
    </Button>
    <span class="keys">
      <Button
        look="icon"
        keys={['?']}
        aria-label="List the keys"
        title="List the keys (?)"
        onclick={() => (dialog = 'keys')}
      >
        <Help size={18} />
      </Button>
    </span>
  </div>
</header>
{#if dialog === 'backup'}<BackupDialog onclose={() => (dialog = undefined)} />{/if}
{#if dialog === 'keys'}<KeysDialog onclose={() => (dialog = undefined)} />{/if}

<style>
  header {
    display: grid;
    grid-template-columns: 1fr auto 1fr;
    align-items: center;
    gap: 0 12px;
    padding: 0 var(--gutter);
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  .project,
  .status,
  nav,
  a {
    display: flex;
    align-items: center;
    gap: 5px;
  }
  .project {
    min-width: 0;
    min-height: 48px;
  }
  .project input {
    width: 230px;
    border-color: transparent;
    font-weight: 600;
  }
  .project input:hover {
    border-color: var(--line);
  }
  nav {
    gap: 0;
    overflow-x: auto;
  }
  nav a {
    height: 48px;
    padding: 3px 9px 0;
    border-bottom: 3px solid transparent;
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
    outline-offset: -4px;
  }
  nav a:hover,
  nav a[aria-current] {
    color: var(--text);
  }
  nav a[aria-current] {
    border-color: var(--accent);
  }
  nav a.next {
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
  .status {
    justify-content: end;
    font-size: 0.9rem;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  @media (width < 1270px) {
    header {
      grid-template-columns: minmax(0, 1fr) auto;
    }
    nav {
      grid-area: 2 / span 2;
      justify-content: safe center;
    }
  }
  @media (width < 560px) {
    nav {
      flex-wrap: wrap;
      font-size: 0.85rem;
    }
    nav a {
      height: 40px;
      padding-inline: 7px;
    }
    .project input,
    .status small,
    .keys {
      display: none;
    }
  }
</style>
