<script lang="ts">
  import type { CropCard, IndividualCard } from '../../../project/match/catalogue/cards.ts';
  import { individualName } from '../../core/wording.ts';
  import Portrait from './Portrait.svelte';
  import { summaryOf } from './wording.ts';

  interface Props {
    individual: IndividualCard;
    /** By default its best photo. */
    crop?: CropCard;
    /** Takes the place of its count of photos and its years. */
    caption?: string;
    /** Without it, the tile fills its place. */
    width?: number;
    href?: string;
    onclick?: () => void;
  }

  let { individual, crop, caption, width, href, onclick }: Props = $props();
  const { id, name, portraits } = $derived(individual);
</script>

{#snippet content()}
  <span class="picture" aria-hidden="true"><Portrait crop={crop ?? portraits[0]} /></span>
  <span class="names">
    <strong class="clip">{individualName(individual)}</strong>
    {#if name}<span class="muted clip id">{id}</span>{/if}
  </span>
  <span class="clip muted about">{caption ?? summaryOf(individual)}</span>
{/snippet}

{#if href}
  <a class="tile" {href} style:width={width && `${width}px`}>{@render content()}</a>
{:else}
  <button class="tile plain" type="button" {onclick} style:width={width && `${width}px`}>{@render content()}</button>
{/if}

<style>
  .tile {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    padding-bottom: 6px;
    border-radius: 6px;
    color: inherit;
    line-height: 1.3;
    text-decoration: none;
  }
  .picture {
    margin-bottom: 5px;
    border-radius: 6px;
  }
  .tile:hover .picture {
    outline: 2px solid var(--accent);
  }
  .names {
    display: flex;
    gap: 6px;
  }
  /* A long name gives way to the id. */
  .id {
    flex: none;
    max-width: 60%;
  }
  strong {
    font-weight: 600;
  }
  .about {
    font-size: 0.82rem;
  }
</style>
