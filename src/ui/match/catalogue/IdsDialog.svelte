<script lang="ts">
  import type { IndividualCard } from '../../../project/match/catalogue/cards.ts';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { individualName } from '../../core/wording.ts';

  let { individual, onclose }: { individual: IndividualCard; onclose: () => void } = $props();
  const session = getSession<'match'>();
  const { key, id, aliases } = $derived(individual);
  // An id can never be used again, so it is saved by a button and not half typed.
  let typed = $state('');
  const isNew = $derived(typed.trim() !== '' && typed.trim() !== id);

  async function save(command: 'setIndividualId' | 'addIndividualAlias', event: Event) {
    event.preventDefault();
    if (await session.run((commands) => commands[command](key, typed))) onclose();
  }
</script>

<Dialog title="Another id for {individualName(individual)}" {onclose}>
  <form id="ids" class="stack" onsubmit={(event) => save('setIndividualId', event)}>
    <input
      aria-label="Another id"
      list="aliases"
      maxlength="200"
      autocomplete="off"
      spellcheck="false"
      bind:value={typed}
    />
    <datalist id="aliases">
      {#each aliases as alias (alias)}<option value={alias}></option>{/each}
    </datalist>
    <p class="muted">
      If you make this its id, <strong>{id}</strong> stays as an alias, so that earlier exports still name this animal. You
      can also keep its id, and add this as an alias, such as its id in another catalogue.
    </p>
  </form>
  {#snippet actions()}
    <Button disabled={!isNew} onclick={(event) => save('addIndividualAlias', event)}>Add as an alias</Button>
    <Button look="primary" type="submit" form="ids" disabled={!isNew}>Make it the id</Button>
  {/snippet}
</Dialog>
