<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';

  let { onclose }: { onclose: () => void } = $props();
  const session = getSession<'match'>();
  let prefix = $state(session.overview.settings.idPrefix ?? '');
  let renumbers = $state(false);
  const preview = new Query(() => session.commands.previewIdPrefix(prefix).catch((error: unknown) => error as Error));
  const plan = $derived(preview.value instanceof Error ? undefined : preview.value);

  async function onsubmit(event: Event) {
    event.preventDefault();
    if (await session.run((commands) => commands.setIdPrefix(prefix, renumbers))) onclose();
  }
</script>

<Dialog title="The ids of new individuals" {onclose}>
  <form id="prefix" class="stack" {onsubmit}>
    <label class="field">
      Prefix
      <input bind:value={prefix} placeholder="Such as MN" autocomplete="off" spellcheck="false" />
    </label>
    {#if preview.value instanceof Error}
      <p class="problem">{preview.value.message}</p>
    {:else if plan}
      {const [example] = $derived(plan.renumberings)}
      {#if example}
        <label>
          <input type="checkbox" bind:checked={renumbers} />
          Also renumber the {count(plan.renumberings.length, 'individual')} that Baleen numbered
        </label>
      {/if}
      <p class="muted">
        {#if example && renumbers}
          <strong>{example.from}</strong> becomes <strong>{example.to}</strong>{plan.renumberings.length > 1
            ? ', and so on'
            : ''}. Each old id stays as an alias, and ids that you gave do not change.
        {:else}
          The next new individual will be <strong>{plan.next}</strong>.
        {/if}
      </p>
    {/if}
  </form>
  {#snippet actions()}<Button look="primary" type="submit" form="prefix" disabled={!plan}>Save</Button>{/snippet}
</Dialog>

<style>
  .problem {
    color: var(--danger);
  }
</style>
