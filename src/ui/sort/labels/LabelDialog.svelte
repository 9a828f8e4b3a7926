<script lang="ts">
  import type { LabelChoice } from '../../../project/sort/labels/label-as.ts';
  import Dialog from '../../components/Dialog.svelte';
  import PathText from '../../components/PathText.svelte';
  import { isSmallScreen } from '../../components/device.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import Examples from './Examples.svelte';

  let { title, onpick, onclose }: { title: string; onpick: (label: string) => void; onclose: () => void } = $props();
  const session = getSession<'sort'>();
  let typed = $state('');
  const found = new Query(() => session.commands.labelChoices(typed));
  const choices = $derived(found.value ?? []);
  /** The row that the arrow keys have reached. Until they are used, Enter takes the typed text. */
  let reached = $state<number>();
  const current = $derived(reached ?? (typed.trim() ? 0 : undefined));

  function describe({ kind, images }: LabelChoice): string {
    if (kind === 'label') return count(images, 'image');
    return kind === 'taxon' ? 'a known taxon' : 'a new label';
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === 'Enter') {
      // The list may lag behind quick typing, so its first row is not trusted in place of the text.
      const label = reached === undefined ? typed : choices[reached]?.label;
      if (label?.trim()) onpick(label);
    } else if (event.key === 'ArrowDown') reached = Math.min(choices.length - 1, (current ?? -1) + 1);
    else if (event.key === 'ArrowUp') reached = Math.max(0, (current ?? 0) - 1);
    else return;
    event.preventDefault();
  }

  const keepInView = (row: HTMLElement) => row.scrollIntoView({ block: 'nearest' });
</script>

<Dialog {title} size="large" {onclose}>
  <input
    role="combobox"
    aria-label="Label"
    aria-expanded="true"
    aria-controls="label-choices"
    aria-activedescendant={current === undefined || !choices[current] ? undefined : `label-choice-${current}`}
    placeholder="Type a taxon or a new name"
    maxlength="200"
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    bind:value={typed}
    oninput={() => (reached = undefined)}
    {onkeydown}
  />
  <div id="label-choices" role="listbox" aria-label="Labels" tabindex="-1">
    {#each choices as choice, index (choice.label)}
      <button
        class="plain"
        id="label-choice-{index}"
        role="option"
        tabindex="-1"
        aria-selected={index === current}
        onclick={() => onpick(choice.label)}
        {@attach index === current && keepInView}
      >
        <span class="words">
          <strong><PathText path={choice.label} /></strong>
          <span class="muted">{describe(choice)}</span>
        </span>
        {#if choice.examples.length > 0}<Examples images={choice.examples} side={isSmallScreen() ? 40 : 52} />{/if}
      </button>
    {/each}
  </div>
  {#if found.answered && choices.length === 0}
    <p class="muted">There are no labels yet. A slash puts one on a branch, as in Copepoda/Calanoida.</p>
  {/if}
</Dialog>

<style>
  input {
    flex: none;
  }
  div {
    overflow-y: auto;
  }
  button {
    display: flex;
    align-items: center;
    gap: 12px;
    width: 100%;
    padding: 5px 8px;
    border-radius: var(--radius);
  }
  button:hover {
    background: var(--sunken);
  }
  button[aria-selected='true'] {
    background: var(--accent-soft);
  }
  .words {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    width: min(340px, 55%);
  }
</style>
