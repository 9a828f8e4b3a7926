<script lang="ts">
  import Button from '../../components/Button.svelte';
  import Panel from '../../components/Panel.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import LabelQuestion from './LabelQuestion.svelte';

  const session = getSession<'sort'>();
  const { commands } = session;
  const next = new Query(
    async () => {
      const item = await commands.nextMislabelled();
      return item && { ...item, picture: await commands.imageDetails(item.image) };
    },
    () => session.time,
  );
  const waiting = new Query(commands.countMislabelled, () => session.time);
</script>

{#if next.value}
  {const { image, picture, own, suggested, waiting } = $derived(next.value)}
  <LabelQuestion
    title="Is this image’s label right?"
    hint="{count(waiting, 'image')} in the queue, the most doubtful first. Stop when most of them turn out right."
    busy={session.busy || next.loading}
    {image}
    {picture}
    choices={[
      { cluster: own, key: 'K', caption: 'Keep its label' },
      ...(suggested ? [{ cluster: suggested, key: 'C', caption: 'Or change it to the one that it looks like' }] : []),
    ]}
    onanswer={(truth) => session.run(() => commands.answerMislabelled(image, truth))}
  >
    <Button look="quiet" keys={['B']} onclick={() => session.go('audit')}>Back</Button>
  </LabelQuestion>
{:else if next.answered && !waiting.loading}
  <!-- A reload loses the queue, and that must not read as if nothing were doubtful. -->
  <Panel title={waiting.value === undefined ? 'Look for mistakes to get a queue' : 'No doubtful images are waiting'}>
    <div class="row">
      <Button look="primary" keys={['Enter', 'B']} onclick={() => session.go('audit')}>Back to Quality</Button>
    </div>
  </Panel>
{/if}
