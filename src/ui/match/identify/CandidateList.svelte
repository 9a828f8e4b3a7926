<script lang="ts">
  import type { Animal } from '../../../project/match/identify/animals.ts';
  import { reaches } from '../../components/keys.ts';
  import { count } from '../../core/wording.ts';
  import CropPicture from '../crops/CropPicture.svelte';
  import { animalName, shortName, strength } from './wording.ts';

  interface Props {
    /** One that the person chose to compare with has no probability. */
    candidates: (Animal & { probability?: number })[];
    shown: number;
    onshow: (index: number) => void;
  }

  let { candidates, shown, onshow }: Props = $props();
  let list: HTMLElement;
  let width = $state(0);
  const pictureWidth = $derived(Math.max(88, Math.floor(width / 10) - 16));

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || !reaches(event, list)) return;
    event.preventDefault();
    onshow((shown + step + candidates.length) % candidates.length);
  }

  $effect(() => {
    list.children[shown]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  });
</script>

<svelte:window {onkeydown} />

<ol
  class="sideways"
  aria-label="Candidates"
  data-keys="↑ ↓: Show the previous or next candidate"
  bind:this={list}
  bind:clientWidth={width}
>
  {#each candidates as candidate, index (candidate.crops[0].id)}
    {const { crops, probability, individual } = $derived(candidate)}
    <li data-individual={individual?.id} data-probability={probability}>
      <button
        class="plain"
        style:width="{pictureWidth + 10}px"
        aria-pressed={index === shown}
        title="{animalName(candidate)}, {count(crops.length, 'photo')}"
        onclick={() => onshow(index)}
      >
        <CropPicture crop={crops[0]} width={pictureWidth} height={Math.round(0.5 * pictureWidth)} />
        <span class="words">
          <span class="grow clip">{shortName(candidate, candidates)}</span>
          <strong>{probability === undefined ? 'chosen' : strength(probability)}</strong>
        </span>
        <progress aria-hidden="true" value={probability ?? 0}></progress>
      </button>
    </li>
  {/each}
</ol>

<style>
  ol {
    --cover: var(--page);
    flex: none;
    gap: 4px;
    margin: 0;
    padding: 0 8px 6px;
    list-style: none;
  }
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    padding: 3px;
    border: 2px solid transparent;
    border-radius: 10px;
    font-size: 0.8rem;
    outline-offset: -2px;
  }
  button[aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--surface);
  }
  .words {
    display: flex;
    gap: 4px;
  }
  progress {
    width: 100%;
    height: 4px;
  }
</style>
