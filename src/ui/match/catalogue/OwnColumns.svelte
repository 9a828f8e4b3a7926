<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import Button from '../../components/Button.svelte';
  import { saveDraft, savedOnLeaving, type Draft } from '../../core/drafts.ts';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';

  interface Props {
    columns: Record<string, string>;
    /** Those in use elsewhere, which are suggested. */
    headings: string[];
    /** How some cells are saved. An empty one takes its column away. */
    draftOf: (cells: Record<string, string>) => Draft;
  }

  let { columns, headings, draftOf }: Props = $props();
  const session = getSession<'match'>();
  const id = $props.id();
  let added = $state<{ heading: string; cell: string }>();

  async function onsubmit(event: Event) {
    event.preventDefault();
    const typed = added!.heading.normalize().trim();
    // Another spelling would start a second column for the same thing.
    const heading = headings.find((other) => other.toLowerCase() === typed.toLowerCase()) ?? typed;
    if (Object.hasOwn(columns, heading)) return messages.problem(`There is a column “${heading}” here already.`);
    if (await saveDraft(session, draftOf({ [heading]: added!.cell.trim() }))) added = undefined;
  }
</script>

<div class="columns">
  {#each Object.entries(columns) as [heading, cell], row (heading)}
    <div class="column">
      <label class="muted" for="{id}-{row}">{heading}</label>
      <span class="cell">
        <input
          id="{id}-{row}"
          class="grow"
          value={cell}
          maxlength="1000"
          onchange={({ currentTarget }) => currentTarget.blur()}
          {@attach savedOnLeaving(session, (text) => draftOf({ [heading]: text.trim() }))}
        />
        <Button
          look="icon"
          aria-label="Remove {heading}"
          onclick={() => saveDraft(session, draftOf({ [heading]: '' }))}
        >
          <X size={15} />
        </Button>
      </span>
    </div>
  {/each}
  {#if added}
    <form {onsubmit}>
      <input
        aria-label="Heading"
        placeholder="Heading"
        list="{id}-headings"
        required
        pattern=".*\S.*"
        maxlength="200"
        bind:value={added.heading}
        {@attach (input) => input.focus()}
      />
      <input
        aria-label="Value"
        placeholder="Value"
        required
        pattern=".*\S.*"
        maxlength="1000"
        bind:value={added.cell}
      />
      <Button type="submit">Add</Button>
      <Button look="icon" aria-label="Add no column" onclick={() => (added = undefined)}><X size={15} /></Button>
      <datalist id="{id}-headings">
        {#each headings.filter((other) => !Object.hasOwn(columns, other)) as other (other)}<option value={other}
          ></option>{/each}
      </datalist>
    </form>
  {:else}
    <button class="plain add" onclick={() => (added = { heading: '', cell: '' })}>
      <Plus size={15} /> Add a column
    </button>
  {/if}
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }
  .column {
    display: grid;
    grid-template-columns: 5.6rem minmax(0, 1fr);
    align-items: center;
    gap: 8px;
  }
  label {
    font-size: 0.9rem;
  }
  .cell {
    display: flex;
  }
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 1fr) auto auto;
    gap: 4px;
  }
  .add {
    display: flex;
    align-items: center;
    justify-self: start;
    gap: 4px;
    min-height: 30px;
    color: var(--accent);
    font-size: 0.87rem;
  }
</style>
