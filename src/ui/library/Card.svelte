<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash';
  import type { ProjectCard } from '../../project/library/project-list.ts';
  import BlobImage from '../components/BlobImage.svelte';
  import Button from '../components/Button.svelte';
  import { count, cssColour, day, lastBackup, percent } from '../core/wording.ts';

  let { card, ondelete, onrecover }: { card: ProjectCard; ondelete: () => void; onrecover: () => void } = $props();
</script>

<li>
  <a href="#/project/{card.id}">
    {#if card.cover.length > 0}
      <span class={['cover', card.kind]} style:background={cssColour(card.background)}>
        {#each card.cover as blob (blob)}<BlobImage {blob} alt="" />{/each}
      </span>
    {/if}
    <span class="words">
      <strong class="clip">{card.name}</strong>
      {#if card.problem}
        <span class="muted">{card.problem}</span>
      {:else}
        <span class="muted">
          {#if card.images === 0}Waiting for its {card.kind === 'match' ? 'photos' : 'images'}
          {:else if card.kind === 'match'}{count(card.images, 'photo')} · {count(card.done, 'pair')} confirmed
          {:else}{count(card.images, 'image')} · {percent(card.done, card.images)} sorted{/if}
        </span>
        <span class="muted">{day(card.at)} · {lastBackup(card.backup)}</span>
      {/if}
    </span>
  </a>
  <div class="row">
    {#if card.recoverable}<Button look="primary" onclick={onrecover}>Recover</Button>{/if}
    <Button look="icon" aria-label="Delete {card.name}" onclick={ondelete}><Trash size={17} /></Button>
  </div>
</li>

<style>
  li {
    position: relative;
    display: flex;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--surface);
  }
  li:has(a:hover) {
    border-color: var(--accent);
  }
  a {
    flex: 1;
    min-width: 0;
    color: inherit;
    text-decoration: none;
    outline-offset: -2px;
  }
  .cover {
    display: grid;
    grid-auto-flow: column;
    grid-auto-columns: minmax(0, 1fr);
    grid-template-rows: 76px;
    gap: 2px;
    border-bottom: 1px solid var(--line);
  }
  .cover :global(img) {
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
  .match :global(img) {
    object-fit: cover;
  }
  .words {
    display: grid;
    padding: 10px 50px 10px 14px;
  }
  .row {
    position: absolute;
    right: 8px;
    bottom: 8px;
  }
  /* The button to recover a project must not cover the reason for it. */
  li:has(.row > :global(:nth-child(2))) {
    padding-bottom: 40px;
  }
  .muted {
    font-size: 0.9rem;
  }
</style>
