<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import PhotoSet from '../catalogue/PhotoSet.svelte';
  import { DETAILS, dotted, summaryOf } from '../catalogue/wording.ts';
  import { Pause } from '../pause.svelte.ts';

  interface Props {
    /** Each individual by its key or by any of its crops. */
    first: string;
    second: string;
    /** It is given their keys: the one whose id stays, and the other. */
    onmerge: (kept: string, other: string) => void;
    onclose: () => void;
  }

  let { first, second, onmerge, onclose }: Props = $props();
  const session = getSession<'match'>();
  const preview = new Query(() => session.commands.previewMerge(first, second));
  const OBJECTIONS = {
    'one photo': 'Both are in one photo, so they should be two animals.',
    'judged different': 'You have judged a photo of each to be different animals.',
    'mother and calf': 'One is recorded as the mother of the other.',
    ancestor: 'One is recorded as an ancestor of the other.',
    'male mother': 'One is recorded as a male, and the other as a mother.',
  };
  const pause = new Pause();
  pause.start();
  let staying = $state(0);
  const kept = $derived(preview.value?.sides[staying]);
  const other = $derived(preview.value?.sides[1 - staying]);
</script>

<Dialog title="Merge these two individuals?" size="wide" {onclose}>
  <div class="sides" aria-busy={preview.loading || pause.isOn}>
    {#each preview.value?.sides ?? [] as side, place (place)}
      <label class={{ kept: place === staying }}>
        <span>
          <input type="radio" name="kept" aria-label="Keep the id {side.id}" value={place} bind:group={staying} />
          <strong>{dotted(side.id, side.name)}</strong>
        </span>
        <span class="muted">{summaryOf(side)}</span>
        <PhotoSet crops={[...new Set([...side.portraits, ...side.crops])]} />
      </label>
    {/each}
  </div>
  {#if preview.value}
    {const { disputed, objections } = $derived(preview.value)}
    {const details = $derived(new Intl.ListFormat('en').format(disputed.map((one) => DETAILS[one].toLowerCase())))}
    {#each objections as objection (objection)}<p class="objection">{OBJECTIONS[objection]}</p>{/each}
    <p>
      The id <strong>{kept!.id}</strong> stays, and <strong>{other!.id}</strong> becomes its alias.
      {#if details}They differ in {details}, which you can settle on its page.{/if}
    </p>
  {/if}
  {#snippet actions()}
    <Button keys={['O']} onclick={() => (staying = 1 - staying)}>Keep the other id</Button>
    <Button
      look="primary"
      keys={['S', 'Enter']}
      disabled={!kept || pause.isOn}
      onclick={() => onmerge(kept!.key, other!.key)}
    >
      <span class="clip">Merge{kept && ` as ${kept.id}`}</span>
    </Button>
  {/snippet}
</Dialog>

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: clamp(6px, 1.2vw, 14px);
    overflow-y: auto;
  }
  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 4px;
    padding: var(--inset);
    border: 2px solid var(--line);
    border-radius: 12px;
    overflow-wrap: anywhere;
    cursor: pointer;
  }
  .kept {
    border-color: var(--accent);
  }
  .muted {
    font-size: 0.85rem;
  }
  .objection {
    color: var(--danger);
  }
  @media (width < 700px), (height < 500px) {
    label,
    p {
      font-size: 0.82rem;
    }
    .muted {
      font-size: 0.75rem;
    }
  }
</style>
