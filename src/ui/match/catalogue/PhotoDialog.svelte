<script lang="ts">
  import { untrack } from 'svelte';
  import type { Grades } from '../../../matching/decisions.ts';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { savedOnLeaving } from '../../core/drafts.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { VERDICTS } from '../../core/wording.ts';
  import CropPicture from '../crops/CropPicture.svelte';
  import { PIGMENT_NAMES, QUALITY_NAMES, VIEW_NAMES } from '../crops/grade-names.ts';
  import PartnerPicker from '../identify/PartnerPicker.svelte';
  import { Pause } from '../pause.svelte.ts';
  import { fullName } from './wording.ts';

  /** The crops to step through are fixed, so that deciding one does not move the rest. */
  let { crops, start, onclose }: { crops: string[]; start: number; onclose: () => void } = $props();
  const session = getSession<'match'>();

  const SCALES = {
    quality: ['Quality', ...QUALITY_NAMES],
    pigment: ['Pigment', ...PIGMENT_NAMES],
  };
  /** Not `undefined`: Svelte would fill that in as the menu appears, and so save a grade that nobody gave. */
  const UNGRADED = 0;
  const FACTS = { date: 'Date', place: 'Place', credit: 'Photographer' };

  let place = $state(untrack(() => start));
  let width = $state(0);
  let picking = $state<'assign' | 'compare'>();
  const opened = new Query(
    () => session.commands.openCrop(crops[place]),
    () => session.time,
  );
  const pause = new Pause();
  const step = (by: number) => (place = (place + by + crops.length) % crops.length);
  const grade = (id: string, grades: Grades) => session.commands.describePhoto(id, grades).catch(messages.problem);

  /** While the next photo loads, the one on screen is no longer the one that is open. */
  async function decide(work: () => Promise<unknown>) {
    if (!opened.loading && !pause.isOn) return session.run(work);
  }

  async function declare(isNew: boolean) {
    const done = await decide(() => session.commands.declareNew(crops[place], isNew));
    if (!done || !isNew) return;
    pause.start();
    step(1);
  }
</script>

{#if opened.value}
  {const { crop, verdicts, guessedPigment } = $derived(opened.value)}
  {const pair = (other: string) => `#${session.path('review', `${crop.id},${other}`)}`}
  <Dialog title="{crop.path}: {crop.individual ? fullName(crop.individual) : crop.status}" size="full" {onclose}>
    <div class="sides" aria-busy={pause.isOn}>
      <div class="stack">
        <div bind:clientWidth={width}>
          <CropPicture {crop} {width} height={Math.round(0.5 * Math.min(width, innerHeight))} />
        </div>
        <div class="fields">
          <label class="field">
            View
            <select bind:value={() => crop.view ?? '', (view) => grade(crop.id, { view: view || undefined })}>
              <option value="">Not given</option>
              {#each Object.entries(VIEW_NAMES) as [value, name] (value)}<option {value}>{name}</option>{/each}
            </select>
          </label>
          {#each ['quality', 'pigment'] as const as scale (scale)}
            {const [name, ...steps] = SCALES[scale]}
            <label class="field">
              {name}
              <select
                bind:value={
                  () => crop[scale] ?? UNGRADED,
                  (value) => grade(crop.id, { [scale]: value === UNGRADED ? undefined : value })
                }
              >
                <option value={UNGRADED}>
                  {scale === 'pigment' && guessedPigment ? `Perhaps ${guessedPigment}` : 'Not graded'}
                </option>
                {#each steps as word, i (word)}<option value={i + 1}>{i + 1}: {word}</option>{/each}
              </select>
            </label>
          {/each}
          {#each Object.entries(FACTS) as [fact, name] (crop.id + fact)}
            <label class="field">
              {name}
              <input
                value={crop[fact as keyof typeof FACTS] ?? ''}
                maxlength="200"
                placeholder={fact === 'date' ? 'year-month-day' : ''}
                onchange={({ currentTarget }) => currentTarget.blur()}
                {@attach savedOnLeaving(session, (text) => ['describePhoto', crop.id, {}, { [fact]: text.trim() }])}
              />
            </label>
          {/each}
        </div>
      </div>
      {#if verdicts.length > 0}
        <div class="others">
          <h3>Your verdicts</h3>
          {#each verdicts as { other, verdict } (other.id)}
            <a href={pair(other.id)}>
              <CropPicture crop={other} width={230} height={105} />
              <span class="clip">
                <strong>{VERDICTS[verdict]}:</strong>
                {other.individual ? fullName(other.individual) : other.path}
              </span>
            </a>
          {/each}
        </div>
      {/if}
    </div>
    {#snippet actions()}
      {#if crops.length > 1}
        <Button keys={['←', 'ArrowLeft']} repeats onclick={() => step(-1)}>Previous</Button>
        <Button keys={['→', 'ArrowRight']} repeats onclick={() => step(1)}>Next</Button>
      {/if}
      <span class="grow"></span>
      {#if !crop.individual || crop.isAside}
        <Button
          keys={['A']}
          aria-pressed={crop.isAside}
          onclick={() => decide(() => session.commands.setAside(crop.image, !crop.isAside))}
        >
          Too poor to match
        </Button>
      {/if}
      {#if crop.status === 'no match yet'}
        <Button keys={['N']} disabled={pause.isOn} onclick={() => declare(true)}>A new animal</Button>
      {:else if crop.status === 'new'}<Button onclick={() => declare(false)}>Not sure that it is new</Button>{/if}
      <Button keys={['C']} onclick={() => (picking = 'compare')}>Compare with…</Button>
      <Button keys={['T']} onclick={() => (picking = 'assign')}>Assign to individual…</Button>
      {#if crop.status !== 'too poor'}
        <Button look="primary" keys={['I']} onclick={() => session.go('identify', crop.id)}>
          {crop.individual ? 'Find look-alikes' : 'Who is this?'}
        </Button>
      {/if}
    {/snippet}
  </Dialog>
  {#if picking}
    <PartnerPicker
      purpose={picking}
      {crop}
      oncompare={({ crops: [other] }) => session.go('review', `${crop.id},${other.id}`)}
      onclose={() => (picking = undefined)}
    />
  {/if}
{/if}

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr));
    align-items: start;
    gap: 18px;
    overflow-y: auto;
  }
  .stack {
    grid-template-columns: minmax(0, 1fr);
  }
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(150px, 1fr));
    gap: 10px;
    padding: 4px;
  }
  .others {
    display: grid;
    grid-template-columns: repeat(auto-fill, 230px);
    gap: 8px 12px;
    padding: 4px;
  }
  h3 {
    grid-column: 1 / -1;
    margin: 0;
    font-size: 1rem;
  }
  a {
    display: grid;
    color: inherit;
    font-size: 0.85rem;
    text-decoration: none;
  }
  a:hover {
    color: var(--accent);
  }
</style>
