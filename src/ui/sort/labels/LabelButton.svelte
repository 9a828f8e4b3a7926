<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Judgement } from '../../../project/sort/labels/judgement.ts';
  import type { OpenPage } from '../../../project/sort/labels/label-as.ts';
  import Button from '../../components/Button.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import type { Selection } from '../../grid/selection.svelte.ts';
  import LabelDialog from './LabelDialog.svelte';

  interface Props {
    selection: Selection;
    /** What is labelled, if not just the selected images. */
    judge?: () => Judgement;
    page?: OpenPage;
    look?: 'primary';
    ondone?: () => void;
    children?: Snippet;
  }

  let { selection, judge, page, look, ondone, children }: Props = $props();
  const session = getSession<'sort'>();
  /** Taken when the dialog opens, since the grid behind it may change meanwhile. */
  let asked = $state.raw<{ judgement: Judgement; selection: Selection; page?: OpenPage }>();

  function ask() {
    asked = { judgement: judge?.() ?? selection.judgement(), selection, page };
  }

  async function give(typed: string) {
    const { judgement, selection, page } = asked!;
    const afterwards = ondone;
    asked = undefined;
    const done = await session.run((commands) => commands.labelImages(judgement, typed, page));
    if (!done) return;
    selection.reset();
    messages.note(`Labelled ${count(judgement.selected.length, 'image')} as ${done.result}`);
    afterwards?.();
  }
</script>

<Button {look} keys={['L']} onclick={ask}>
  {#if children}{@render children()}{:else}Label as…{/if}
</Button>

{#if asked}
  <LabelDialog
    title="Label {count(asked.judgement.selected.length, 'image')} as"
    onpick={give}
    onclose={() => (asked = undefined)}
  />
{/if}
