<script lang="ts">
  import Help from '@lucide/svelte/icons/keyboard';
  import Save from '@lucide/svelte/icons/hard-drive-download';
  import Redo from '@lucide/svelte/icons/redo-2';
  import Undo from '@lucide/svelte/icons/undo-2';
  import type { Snippet } from 'svelte';
  import Button from '../components/Button.svelte';
  import { showsKeys } from '../components/device.ts';
  import { savedOnLeaving } from './drafts.ts';
  import { Query } from './query.svelte.ts';
  import { getSession } from './session.svelte.ts';
  import { VERBS } from './wording.ts';
  import BackupDialog from '../library/BackupDialog.svelte';
  import KeysDialog from './KeysDialog.svelte';
  import ProjectMenu from './ProjectMenu.svelte';
  import StepBar from './StepBar.svelte';
  import type { MenuEntry, Place } from './steps.ts';

  interface Props {
    places: Place[];
    menu?: MenuEntry[];
    step?: string | null;
    reverse: (direction: 'undo' | 'redo') => void;
    score: Snippet;
    /** Buttons that only this kind of project has. */
    tools?: Snippet;
  }

  let { places, menu, step, reverse, score, tools }: Props = $props();
  const session = getSession();
  const overview = $derived(session.overview);
  let dialog = $state<'backup' | 'keys'>();
  const path = new Query(session.commands.computePath);
  const device = $derived.by(() => {
    // The kernels and the model can run in different places, which shows as "GPU + CPU".
    const places: string[] = path.value ? [path.value] : [];
    if ('provider' in overview && overview.provider) {
      const model = overview.provider === 'webgpu' ? 'gpu' : 'cpu';
      if (model !== path.value) places.push(model);
    }
    return places.join(' + ').toUpperCase();
  });

  const nameOr = (typed: string) => typed.trim() || overview.settings.name;

  function leaveName({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    input.value = nameOr(input.value);
    input.blur();
  }
</script>

<header class={{ nested: menu }} style:--most-steps={Math.max(...places.map(({ steps }) => steps.length))}>
  <div class="project">
    <a href="#/" aria-label="All projects" title="All projects">
      <img src="./icon.svg" alt="" width="30" height="30" />
    </a>
    <input
      aria-label="Project name"
      class="clip"
      value={overview.settings.name}
      maxlength="200"
      onchange={leaveName}
      {@attach savedOnLeaving(session, (typed) => ['configure', { name: nameOr(typed) }])}
    />
  </div>

  <StepBar {places} {step} />

  <div class="status">
    <div class="score">{@render score()}</div>
    {#if device}
      <small title="Baleen is computing on this device’s {path.value === 'gpu' ? 'graphics card' : 'processor'}">
        {device}
      </small>
    {/if}
    {@render tools?.()}
    <Button
      look="icon"
      keys={['Ctrl+Z']}
      repeats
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
      repeats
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
    <span hidden={!showsKeys()}>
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
  {#if menu}<div class="menu"><ProjectMenu entries={menu} /></div>{/if}
</header>
{#if dialog === 'backup'}<BackupDialog onclose={() => (dialog = undefined)} />{/if}
{#if dialog === 'keys'}<KeysDialog onclose={() => (dialog = undefined)} />{/if}

<style>
  header {
    /* Above the banners that belong to no screen, so that every banner appears in the same place. */
    order: -1;
    display: grid;
    grid-template: 'project places status' / 1fr auto 1fr;
    align-items: center;
    gap: 0 12px;
    padding: 0 var(--gutter);
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  .nested {
    --steps-width: calc(var(--most-steps) * 80px + 50px);
    grid-template-areas: 'project places steps status menu';
    grid-template-columns: minmax(40px, 230px) max-content minmax(var(--steps-width), 1fr) auto auto;
    gap: 0 6px;
  }
  .menu {
    grid-area: menu;
    display: flex;
  }
  .project,
  .status,
  a {
    display: flex;
    align-items: center;
    gap: 5px;
  }
  .project {
    grid-area: project;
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
  small {
    padding: 0 6px;
    border-radius: 9px;
    background: var(--sunken);
    color: var(--muted);
    font-size: 0.75rem;
  }
  .status {
    grid-area: status;
    justify-content: end;
    font-size: 0.9rem;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .nested .status {
    gap: 0;
  }
  .nested small {
    margin-inline: 6px;
  }
  /* The bar's text does not wrap, but that of a dialog opened from it must. */
  .status :global(dialog) {
    white-space: normal;
  }
  @media (width < 1270px) and (height >= 500px), (width < 700px) {
    header {
      grid-template: 'project status' 'places places' / minmax(0, 1fr) auto;
    }
  }
  @media (width < 1180px) {
    .nested {
      grid-template: 'project project status menu' 'places steps steps steps' / auto minmax(0, 1fr) auto auto;
    }
  }
  @media (width >= 700px) and (height < 500px) {
    header {
      grid-template: 'project places status' / auto minmax(0, 1fr) auto;
    }
    .nested {
      grid-template: 'project places steps status menu' / auto auto minmax(0, 1fr) auto auto;
    }
  }
  /* On a phone a place's steps take the room of the score, so that the bar is no taller for them. */
  @media (width < 700px) {
    .nested {
      grid-template: 'project places places menu' 'steps steps status status' 34px / auto minmax(0, 1fr) auto auto;
      gap: 0;
    }
    .nested .status > :global(button) {
      width: 32px;
      min-height: 34px;
    }
    .nested:not(:has(:global([role='group']))) .status {
      grid-column: 1 / -1;
    }
    .nested .score {
      margin-right: auto;
    }
  }
  @media (width < 820px) and (height < 500px), (width < 700px) {
    .nested:has(:global([role='group'])) .score {
      display: none;
    }
  }
  @media (width < 700px), (height < 500px) {
    .project {
      min-height: 38px;
    }
    .status {
      gap: 0;
      font-size: 0.8rem;
    }
    .project input,
    small {
      display: none;
    }
  }
</style>
