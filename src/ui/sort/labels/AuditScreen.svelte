<script lang="ts">
  import BlobImage from '../../components/BlobImage.svelte';
  import Button from '../../components/Button.svelte';
  import Screen from '../../components/Screen.svelte';
  import { isSmallScreen } from '../../components/device.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import AuditResults from './AuditResults.svelte';
  import ClusterLine from './ClusterLine.svelte';
  import ClusterPicker from './ClusterPicker.svelte';

  const session = getSession<'sort'>();
  const { commands } = session;
  const next = new Query(
    async () => {
      const item = await commands.nextAudit();
      return item && { ...item, ...(await commands.imageDetails(item.image)) };
    },
    () => session.time,
  );
  const item = $derived(next.value);
  let answered = $state(0);
  let picking = $state(false);

  async function answer(truth?: string) {
    picking = false;
    if (!item || next.loading) return;
    const saved = await session.run(() => commands.answerAudit(item.image, truth));
    if (saved) answered++;
  }
</script>

{#if item}
  <Screen
    title="Which label is right for this image?"
    hint="It was drawn at random, and its present label is hidden. {count(answered, 'answer')} just now."
    busy={session.busy || next.loading}
  >
    <div class="sides">
      <div class="picture" data-audited={item.image}>
        <BlobImage
          blob={item.blob}
          alt="The image to label"
          style="max-width: {6 * item.width}px; max-height: {6 * item.height}px"
        />
      </div>
      <div class="choices">
        {#each item.choices as cluster, index (cluster.id)}
          <Button keys={[String(index + 1)]} onclick={() => answer(cluster.id)}>
            <ClusterLine {cluster} side={isSmallScreen() ? 44 : 72} />
          </Button>
        {/each}
      </div>
    </div>
    {#snippet actions()}
      <Button keys={['O']} onclick={() => (picking = true)}>Another label…</Button>
      <Button keys={['0']} onclick={() => answer()}>No label fits</Button>
      <Button look="primary" keys={['Enter']} onclick={() => session.go('audit')}>See the results</Button>
    {/snippet}
  </Screen>
  {#if picking}<ClusterPicker
      title="Which label is right?"
      onpick={({ id }) => answer(id)}
      onclose={() => (picking = false)}
    />{/if}
{:else if next.answered}
  <AuditResults />
{/if}

<style>
  .sides {
    flex: 1;
    min-height: 0;
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    gap: 14px;
    padding: 0 var(--gutter) 14px;
  }
  @media (width < 800px) {
    .sides {
      grid-template: minmax(0, 2fr) minmax(0, 3fr) / minmax(0, 1fr);
    }
  }
  .picture {
    position: relative;
    border-radius: var(--radius);
    background: var(--backdrop);
  }
  .picture :global(img) {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: auto;
    object-fit: contain;
  }
  .choices {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 8px;
    overflow-y: auto;
  }
  .choices :global(button) {
    flex-direction: row-reverse;
    height: 86px;
    gap: 14px;
    text-align: start;
  }
  @media (width < 700px), (height < 500px) {
    .sides {
      gap: 6px;
      padding-bottom: 6px;
    }
    .choices {
      gap: 4px;
      font-size: 0.85rem;
    }
    .choices :global(button) {
      height: 52px;
    }
  }
</style>
