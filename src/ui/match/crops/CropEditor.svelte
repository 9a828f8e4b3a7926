<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { untrack } from 'svelte';
  import type { View } from '../../../matching/decisions.ts';
  import { wholeBox, type Box } from '../../../math/box.ts';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { quarterTurned } from './box-dragging.ts';
  import CropCanvas from './CropCanvas.svelte';
  import { VIEW_NAMES } from './grade-names.ts';
  import ViewNote from './ViewNote.svelte';

  /** `crop` is the id of the crop to begin with. */
  let { images, start, crop, onclose }: { images: number[]; start: number; crop?: string; onclose: () => void } =
    $props();
  const session = getSession<'match'>();
  const EDGES = { x0: 'Left', y0: 'Top', x1: 'Right', y1: 'Bottom' } as const;
  let place = $state(untrack(() => start));
  const opened = new Query(
    () => session.commands.openPhoto(images[place]),
    () => session.time,
  );
  let isEdited = false;
  const photo = $derived(opened.value);
  let crops: { id?: string; box: Box }[] = $derived(photo?.crops ?? []);
  /** A string, so that saving the photo does not move on to another of its crops. */
  const shown = $derived(`${photo?.image} ${photo?.crops.length}`);
  let active = $derived(shown ? untrack(firstActive) : 0);
  const view = $derived(
    (crops.length > 0 ? photo?.graded.find(({ id }) => id === crops[active]?.id) : photo?.graded[0])?.grades.view,
  );
  const box = $derived(crops[active]?.box ?? (photo && wholeBox(photo)));

  /** Only as the editor opens: a crop that is added later is the last, and stays the active one when it is saved. */
  function firstActive(): number {
    const saved = photo?.crops ?? [];
    const wanted = isEdited ? -1 : saved.findIndex(({ id }) => id === crop);
    return wanted < 0 ? Math.max(0, saved.length - 1) : wanted;
  }

  function adjust(change: Partial<Box>) {
    if (Object.values(change).every(Number.isFinite))
      crops = crops.toSpliced(active, 1, { id: crops[active]?.id, box: { ...box, ...change } });
  }

  function add(whole: Box) {
    const dx = Math.round(whole.x1 / 4);
    const dy = Math.round(whole.y1 / 4);
    active = crops.length;
    crops = [...crops, { box: { x0: dx, y0: dy, x1: 3 * dx, y1: 3 * dy, rotate: 0 } }];
  }

  function remove() {
    crops = crops.toSpliced(active, 1);
    active = Math.max(0, crops.length - 1);
  }

  /** Leaving a photo saves its crops. */
  async function saveThen(next: () => unknown) {
    if (!photo || opened.loading) return;
    if (crops !== photo.crops) {
      const saved = await session.run((commands) => commands.setCrops(photo.image, crops));
      if (!saved) return;
      isEdited = true;
    }
    await next();
  }

  /** A new crop has an id only once it is saved. */
  function setView(image: number, chosen: View | '') {
    const index = active;
    void saveThen(() =>
      session.run(async (commands) => {
        const { graded } = await commands.openPhoto(image);
        await commands.describePhotos([graded[index].id], { grades: { view: chosen || undefined } });
      }),
    );
  }

  function step(by: number) {
    const move = () => (place = (place + by + images.length) % images.length);
    // With nothing to save, a quick run of steps need not wait for each photo.
    if (crops === photo?.crops) move();
    else void saveThen(move);
  }
</script>

{#if photo}
  {const { image, aside } = $derived(photo)}
  <Dialog title={photo.path} size="full" {onclose} oncancel={() => saveThen(onclose)}>
    <p class="muted">
      Drag a box around each animal; for a fluke, from tip to tip and down to the water. The arrow shows which way is
      up.
      {#if view && view !== 'fluke'}<strong><ViewNote /></strong>{/if}
      {#if photo.isPreview}This is a preview: drop the original again, now or later, to keep its crops at full
        resolution.{/if}
    </p>
    <CropCanvas {photo} bind:crops bind:active />
    <div class="row fields">
      <label>
        View
        <select bind:value={() => view ?? '', (chosen) => setView(image, chosen)}>
          <option value="">Not given</option>
          {#each Object.entries(VIEW_NAMES) as [value, name] (value)}<option {value}>{name}</option>{/each}
        </select>
      </label>
      <label class="turn">
        Rotate
        <input
          type="range"
          min="-180"
          max="180"
          value={box.rotate}
          oninput={({ currentTarget }) => adjust({ rotate: currentTarget.valueAsNumber })}
        />
        <output>{Math.round(box.rotate)}°</output>
      </label>
      <Button look="quiet" keys={['R']} repeats onclick={() => adjust(quarterTurned(box))}>Quarter turn</Button>
      {#each Object.entries(EDGES) as [edge, label] (edge)}
        <label>
          {label}
          <input
            type="number"
            value={box[edge as keyof Box]}
            onchange={({ currentTarget }) => adjust({ [edge]: currentTarget.valueAsNumber })}
          />
        </label>
      {/each}
    </div>
    {#snippet actions()}
      {#if images.length > 1}
        <Button look="icon" keys={['ArrowLeft']} repeats aria-label="Previous photo" onclick={() => step(-1)}>
          <ChevronLeft />
        </Button>
        <Button look="icon" keys={['ArrowRight']} repeats aria-label="Next photo" onclick={() => step(1)}>
          <ChevronRight />
        </Button>
      {/if}
      <span class="grow"></span>
      <Button
        keys={['A']}
        aria-pressed={aside}
        onclick={() => saveThen(() => session.run((commands) => commands.setAside(image, !aside)))}
      >
        Set aside
      </Button>
      <Button keys={['N']} onclick={() => add(wholeBox(photo))}>Add a crop</Button>
      {#if crops.length > 1}<Button keys={['O']} repeats onclick={() => (active = (active + 1) % crops.length)}>
          Other crop
        </Button>{/if}
      <Button keys={['X']} disabled={crops.length === 0} onclick={remove}>Remove crop</Button>
      <Button look="primary" keys={['S']} onclick={() => saveThen(onclose)}>Save</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  p,
  .fields {
    font-size: 0.9rem;
  }
  label {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .turn {
    flex: 1 1 260px;
  }
  [type='range'] {
    flex: 1;
  }
  [type='number'] {
    width: 84px;
  }
  output {
    width: 3em;
  }
  @media (width < 700px), (height < 500px) {
    p,
    .fields {
      font-size: 0.8rem;
      line-height: 1.25;
    }
    .fields {
      gap: 4px 8px;
    }
    [type='number'] {
      width: 68px;
    }
  }
</style>
