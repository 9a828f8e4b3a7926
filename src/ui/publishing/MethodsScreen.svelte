<script lang="ts">
  import Button from '../components/Button.svelte';
  import Download from '../components/Download.svelte';
  import Panel from '../components/Panel.svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import type { MethodsRecord } from '../../project/core/methods.ts';

  let { read }: { read: () => Promise<MethodsRecord> } = $props();
  const session = getSession();
  const record = new Query(
    () => read(),
    () => session.time,
  );

  async function copy({ paragraph, citations }: MethodsRecord) {
    // A page that is served without HTTPS has no clipboard.
    if (!isSecureContext) return messages.note('Select the text, and copy it.');
    const text = [paragraph, ...citations].join('\n\n');
    await navigator.clipboard
      .writeText(text)
      .then(() => messages.note('Copied, with its references'), messages.problem);
  }

  const asJson = async () => new Blob([JSON.stringify(await read(), null, 2)], { type: 'application/json' });
</script>

<Panel title="Methods" wide>
  <p class="muted">A paragraph to start from, as the project stands now. Add how you sampled, and read it through.</p>
  {#if record.value}
    {const shown = $derived(record.value)}
    <blockquote>
      <p>{shown.paragraph}</p>
      {#each shown.citations as citation (citation)}<p class="muted">{citation}</p>{/each}
    </blockquote>
    <div class="row">
      <Button look="primary" keys={['C']} onclick={() => copy(shown)}>Copy the text</Button>
      <Download name="methods.json" make={asJson}>Download the full record</Download>
      <a href="#{session.path('export')}">Other exports</a>
    </div>
    <p class="muted">The full record also has the models’ hashes, the settings, and who decided how much.</p>
  {/if}
</Panel>

<style>
  blockquote {
    display: grid;
    gap: 8px;
    margin: 0;
    padding: 14px 16px;
    border-radius: var(--radius);
    background: var(--page);
  }
  .muted {
    font-size: 0.9rem;
  }
</style>
