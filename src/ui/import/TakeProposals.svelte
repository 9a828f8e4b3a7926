<script lang="ts">
  import type { FileProposals } from '../../project/sort/exchange/file-proposals.ts';
  import Button from '../components/Button.svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { count } from '../core/wording.ts';

  let { files, ontaken }: { files: FileProposals[]; ontaken?: () => void } = $props();
  const session = getSession<'sort'>();
  const labels = $derived(count(new Set(files.flatMap(({ images }) => [...images])).size, 'label'));

  async function take() {
    const note = `Took ${labels} in place of yours. Undo brings yours back.`;
    const origins = files.map(({ source, path }) => ({ source, path }));
    const taken = await session.run(async (commands) => {
      await commands.takeProposals(origins);
      await commands.dismissReports();
    });
    if (!taken) return;
    messages.note(note);
    ontaken?.();
  }
</script>

<Button onclick={take}>Take {files.length === 1 ? 'its' : 'their'} {labels}</Button>
