<script lang="ts">
  import type { Preset } from '../../../matching/presets.ts';
  import Button from '../../components/Button.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Panel from '../../components/Panel.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import { picked } from '../../import/files.ts';
  import CropEditor from '../crops/CropEditor.svelte';
  import { PRESETS } from '../search/method-names.ts';
  import AnswerView from './AnswerView.svelte';
  import { Question } from './question.svelte.ts';

  /** `chosen` is a crop's id; without it, the next unidentified crop is shown. */
  let { chosen, onundo }: { chosen?: string; onundo: () => void } = $props();
  const session = getSession<'match'>();
  const { crops, unidentified, searched, verdicts, settings, undo } = $derived(session.overview);
  const wanted = $derived(chosen);
  const question = new Question(session, () => wanted);
  const { query } = question;

  $effect(() => {
    session.ownDrop = { label: 'Drop one photo to ask who it is. It is not added.', onfiles: question.take };
    return () => (session.ownDrop = undefined);
  });

  const setPreset = (preset: Preset) => session.run((commands) => commands.setPreset(preset));
</script>

{#snippet asking()}
  <!-- Once work has begun, only the Match screen has this choice. -->
  {#if !searched && verdicts === 0}
    <select aria-label="The photos show" bind:value={() => settings.options.preset, setPreset}>
      {#each Object.entries(PRESETS) as [value, { name }] (value)}<option {value}>{name}</option>{/each}
    </select>
  {/if}
  <FileButton name="asked" onfile={(file) => question.take(picked([file]))}>Ask about a photo…</FileButton>
{/snippet}

{#if query.value}
  {#key query.value}<AnswerView answer={query.value} {question} {asking} {onundo} />{/key}
{:else}
  <Panel title="Who is this?">
    <p aria-busy={query.loading}>
      {#if crops === 0}There is nothing to compare with yet. First add your catalogue’s photos on
        <a href="#{session.path('photos')}">Photos</a>.
      {:else if question.file}Looking at {question.file.name}…
      {:else if query.loading}Getting ready. This takes longest the first time.
      {:else}
        {unidentified > 0 ? `${count(unidentified, 'photo')} still to identify.` : 'Every photo has been identified.'}
        Drop a photo here to see which animals it is most like. It joins the project only if you then add it.
      {/if}
    </p>
    <div class="row">
      {@render asking()}
      {#if unidentified > 0 && question.passed.size > 0 && !query.loading}
        <Button onclick={() => question.passed.clear()}>Go through them again</Button>
      {/if}
      {#if undo && question.hasDecided}<Button look="quiet" keys={['U']} onclick={onundo}>Undo</Button>{/if}
    </div>
  </Panel>
{/if}

{#if question.editing}
  <CropEditor
    images={[question.editing.image]}
    start={0}
    crop={question.editing.id}
    onclose={() => (question.editing = undefined)}
  />
{/if}
