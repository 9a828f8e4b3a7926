<script lang="ts">
  import type { ComponentProps, Snippet } from 'svelte';
  import type { LabelDetails } from '../../../sorting/record/label-details.ts';
  import Button from '../../components/Button.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import LabelDetailsDialog from './LabelDetailsDialog.svelte';

  interface Props extends ComponentProps<typeof Button> {
    path: string[];
    children: Snippet;
  }

  let { path, children, ...button }: Props = $props();
  const { commands } = getSession<'sort'>();
  let details = $state.raw<{ typed: LabelDetails; otherwise: LabelDetails }>();

  async function open() {
    details = await commands.labelDetails(path).catch((error: unknown) => messages.problem(error));
  }
</script>

<Button {...button} onclick={open}>{@render children()}</Button>
{#if details}<LabelDetailsDialog {path} {...details} onclose={() => (details = undefined)} />{/if}
