<script lang="ts">
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';

  let { onstart, onclose }: { onstart: (person: string) => void; onclose: () => void } = $props();
  let person = $state('');

  function start() {
    if (person.trim()) onstart(person);
  }

  function onkeydown({ key }: KeyboardEvent) {
    if (key === 'Enter') start();
  }
</script>

<Dialog title="A work pack" {onclose}>
  <p>
    You will see pairs of photos, and say whether each shows the same animal. You can stop and carry on at any time.
  </p>
  <label class="field">
    Your name, for whoever reads your answers
    <input autocomplete="name" maxlength="200" bind:value={person} {onkeydown} />
  </label>
  {#snippet actions()}<Button look="primary" disabled={!person.trim()} onclick={start}>Start</Button>{/snippet}
</Dialog>
