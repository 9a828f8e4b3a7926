<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Animal } from '../../../project/match/identify/animals.ts';
  import type { Answer } from '../../../project/match/identify/identifying.ts';
  import Button from '../../components/Button.svelte';
  import Screen from '../../components/Screen.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import { fullName } from '../catalogue/wording.ts';
  import ViewNote from '../crops/ViewNote.svelte';
  import AskedPane from './AskedPane.svelte';
  import CandidateList from './CandidateList.svelte';
  import CandidatePane from './CandidatePane.svelte';
  import CloseLook from './CloseLook.svelte';
  import PartnerPicker from './PartnerPicker.svelte';
  import type { Question } from './question.svelte.ts';
  import { animalName } from './wording.ts';

  interface Props {
    answer: Answer;
    question: Question;
    /** The controls for asking about another photo. */
    asking: Snippet;
    onundo: () => void;
  }

  let { answer, question, asking, onundo }: Props = $props();
  const session = getSession<'match'>();
  const { commands } = session;
  const { crop } = $derived(answer);
  /** An animal that the person chose to compare with. */
  let chosen = $state.raw<Animal>();
  let shown = $state(0);
  let place = $state(0);
  let dialog = $state<'assign' | 'compare' | 'look'>();
  const candidates: (Animal & { probability?: number })[] = $derived(
    chosen ? [chosen, ...answer.candidates] : answer.candidates,
  );
  const animal = $derived(candidates.at(shown));
  const other = $derived(animal?.crops[place]);
  const isLikely = $derived((animal?.probability ?? 0) >= 0.5);
  const busy = $derived(!question.canDecide);
  const hint = $derived.by(() => {
    if (!crop)
      return answer.isInProject ? 'This photo is already in the project.' : 'This photo is not in the project.';
    if (crop.individual) return `It is ${fullName(crop.individual)}. These are the others that it is most like.`;
    return `${count(session.overview.unidentified, 'photo')} to identify`;
  });

  function show(index: number) {
    shown = index;
    place = 0;
  }

  function compare(wanted: Animal) {
    const index = answer.candidates.findIndex(({ crops }) => crops.some(({ id }) => id === wanted.crops[0].id));
    chosen = index < 0 ? wanted : undefined;
    show(Math.max(0, index));
  }

  async function confirm(a: string, b: string) {
    // Review shows both individuals before it merges them.
    if (crop?.individual && other?.individual) return session.go('review', `${a},${b}`);
    const name = animalName(animal!);
    const isSaved = await question.decide(a, () => commands.judge([{ a, b, verdict: 'same' }]));
    if (isSaved) messages.note(`Confirmed: the same as ${name}`);
  }

  async function declare(id: string) {
    if (await question.decide(id, () => commands.declareNew(id, true))) messages.note('Added as a new animal');
  }

  const onclose = () => (dialog = undefined);
</script>

<Screen title="Who is this?" hint={crop ? hint : undefined} caution={crop ? undefined : hint} {busy}>
  {#snippet tools()}
    <Button look="quiet" keys={['C']} disabled={busy} onclick={() => (dialog = 'compare')}>Compare with…</Button>
    {#if crop}<Button look="quiet" keys={['T']} disabled={busy} onclick={() => (dialog = 'assign')}>
        Assign to individual…
      </Button>{/if}
    {@render asking()}
  {/snippet}
  <div class={['pair', { busy: question.isStale }]} data-asked={answer.name}>
    <AskedPane {answer} {question} onzoom={crop && other && (() => (dialog = 'look'))} />
    {#if animal}<CandidatePane {animal} {place} onflip={(to) => (place = to)} />
    {:else if !answer.isSearched}<p class="muted"><ViewNote /></p>
    {:else}<p class="muted">There is no animal to compare it with yet.</p>{/if}
  </div>
  {#if animal}<CandidateList {candidates} {shown} onshow={show} />{/if}
  {#snippet actions()}
    {#if crop}
      <Button look="quiet" keys={['U']} repeats disabled={!session.overview.undo} onclick={onundo}>Undo</Button>
    {/if}
    <Button keys={['M']} disabled={busy} onclick={() => question.moveOn(crop?.id)}>Move on</Button>
    {#if !crop}
      <Button keys={['A']} disabled={busy} onclick={() => question.add(answer)}>
        {answer.isInProject ? 'Open it in the project' : 'Add it to the project'}
      </Button>
    {:else}
      {#if !crop.individual}<Button keys={['N']} disabled={busy} onclick={() => declare(crop.id)}>
          New animal
        </Button>{/if}
      {#if other}
        <Button
          look={isLikely ? 'primary' : undefined}
          keys={['S']}
          disabled={busy}
          onclick={() => confirm(crop.id, other.id)}
        >
          {crop.individual && other.individual ? 'Same…' : 'Same'}
        </Button>
      {/if}
    {/if}
  {/snippet}
</Screen>

{#if dialog === 'assign' || dialog === 'compare'}
  <PartnerPicker
    purpose={dialog}
    {crop}
    oncompare={compare}
    save={(work) => question.decide(crop!.id, work)}
    {onclose}
  />
{:else if dialog === 'look' && crop && other}<CloseLook a={crop.id} b={other.id} {onclose} />{/if}

<style>
  .pair {
    flex: 1;
    min-height: 190px;
    display: grid;
    grid-auto-flow: column;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-rows: minmax(0, 1fr);
    gap: 0 8px;
    padding: 0 8px;
  }
  .busy {
    opacity: 0.4;
  }
  p {
    place-self: center;
    max-width: 44ch;
    text-align: center;
  }
  @media (aspect-ratio < 1.2) {
    .pair {
      grid-auto-flow: row;
    }
  }
</style>
