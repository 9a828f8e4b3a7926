<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';

  let { file, onclose }: { file: File; onclose: () => void } = $props();
  const session = getSession<'sort'>();

  const USUAL = {
    ImageNet: { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] },
    'From 0 to 1': { mean: [0, 0, 0], deviation: [1, 1, 1] },
    'From −1 to 1': { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] },
    'From 0 to 255': { mean: [0, 0, 0], deviation: [1 / 255, 1 / 255, 1 / 255] },
  };

  let side = $state(224);
  let scale = $state(USUAL.ImageNet);

  async function add() {
    const stated = { name: file.name, side, ...$state.snapshot(scale) };
    if (!(await session.run((commands) => commands.addOwnModel(file, stated)))) return;
    messages.note('The model runs. Choose it from the menu to embed with it.');
    onclose();
  }
</script>

<Dialog title="Add “{file.name}”" {onclose}>
  <p class="muted">An ONNX file does not say how its images were prepared, so give what it was trained with.</p>
  <label class="field">
    Input size, in pixels a side <input type="number" min="16" max="1024" bind:value={side} />
  </label>
  <label class="field">
    Normalisation
    <select onchange={({ currentTarget }) => (scale = USUAL[currentTarget.value as keyof typeof USUAL])}>
      {#each Object.keys(USUAL) as name (name)}<option>{name}</option>{/each}
    </select>
  </label>
  <div class="numbers">
    {#each ['mean', 'deviation'] as const as part (part)}
      <span class="muted">{part === 'mean' ? 'Less' : 'Divided by'}</span>
      {#each ['red', 'green', 'blue'] as colour, channel (colour)}
        <input type="number" step="any" aria-label="The {part} of {colour}" bind:value={scale[part][channel]} />
      {/each}
    {/each}
  </div>
  {#snippet actions()}
    <Button look="primary" disabled={session.busy} onclick={add}>
      {session.busy ? 'Trying it…' : 'Try it and add'}
    </Button>
  {/snippet}
</Dialog>

<style>
  .numbers {
    display: grid;
    grid-template-columns: auto repeat(3, minmax(0, 1fr));
    align-items: center;
    gap: 8px;
  }
</style>
