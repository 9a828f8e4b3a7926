<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { startFrom } from '../classifier/earlier-work.ts';
  import OwnModelDialog from './OwnModelDialog.svelte';

  let { file }: { file: File } = $props();
  const session = getSession<'sort'>();
  const onclose = () => (session.offered = undefined);

  async function useHead() {
    const head = file;
    onclose();
    if (await session.run((commands) => commands.importHead(head))) messages.note('The head is in use.');
  }

  async function useClassifier() {
    const classifier = file;
    onclose();
    if (await startFrom(session, classifier)) await session.go('predict');
  }
</script>

{#if /\.onnx$/i.test(file.name)}
  <OwnModelDialog {file} {onclose} />
{:else if /\.baleen-classifier$/i.test(file.name)}
  <Dialog title="Start from “{file.name}”?" {onclose}>
    <p>
      Baleen predicts its labels for the unsorted images, in place of any other predictions, and switches to its model.
      Every decision is kept.
    </p>
    {#snippet actions()}<Button look="primary" keys={['Enter']} onclick={useClassifier}>Start from it</Button>{/snippet}
  </Dialog>
{:else}
  <Dialog title="Use “{file.name}”?" {onclose}>
    <p>The project switches to this head, and to the model that it was trained on. Every decision is kept.</p>
    {#snippet actions()}<Button look="primary" keys={['Enter']} onclick={useHead}>Use this head</Button>{/snippet}
  </Dialog>
{/if}
