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
    <span class="cover" style:background={cssColour(card.background)}>
      {#each card.cover as blob (blob)}<BlobImage {blob} alt="" />{/each}
    </span>
    <span class="words grow">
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
  {#if card.recoverable}<Button look="primary" onclick={onrecover}>Recover</Button>{/if}
  <Button look="icon" aria-label="Delete {card.name}" onclick={ondelete}><Trash size={17} /></Button>
</li>

<style>
  li,
  a {
    display: flex;
    align-items: center;
    gap: 14px;
  }
  li {
    padding: 10px;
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
  }
  .cover {
    display: grid;
    grid-template: 40px 40px / 40px 40px;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .cover :global(img) {
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
  .words {
    display: grid;
  }
  .muted {
    font-size: 0.9rem;
  }
</style>
