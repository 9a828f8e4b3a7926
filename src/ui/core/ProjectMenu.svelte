<script lang="ts">
  import Menu from '@lucide/svelte/icons/menu';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { getSession } from './session.svelte.ts';
  import type { MenuEntry } from './steps.ts';

  let { entries }: { entries: MenuEntry[] } = $props();
  const session = getSession();
  let isOpen = $state(false);
  const close = () => (isOpen = false);
</script>

<Button look="icon" aria-label="Project menu" title="Project menu" onclick={() => (isOpen = true)}>
  <Menu size={18} />
</Button>

{#if isOpen}
  <Dialog title={session.overview.settings.name} size="corner" onclose={close}>
    <div>
      {#each entries as { path, name, about } (path)}
        <a href="#/project/{session.id}/{path}" onclick={close}>{name} <span class="muted">{about}</span></a>
      {/each}
      <a href="./manual/index.html" target="_blank" onclick={close}>
        Manual <span class="muted">Every screen explained, also offline</span>
      </a>
    </div>
  </Dialog>
{/if}

<style>
  a {
    display: grid;
    padding: 7px 10px;
    border-radius: var(--radius);
    font-weight: 500;
    text-decoration: none;
  }
  a:hover {
    background: var(--sunken);
  }
  span {
    font-size: 0.85rem;
    font-weight: 400;
  }
</style>
