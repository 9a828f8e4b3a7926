<script lang="ts">
  import type { Answer } from '../../../project/sort/labels/answering.ts';
  import Button from '../../components/Button.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';
  import LabelQuestion from './LabelQuestion.svelte';
  import QualityScreen from './QualityScreen.svelte';

  const session = getSession<'sort'>();
  const { commands } = session;
  const next = new Query(
    async () => {
      const item = await commands.nextAudit();
      return item && { ...item, picture: await commands.imageDetails(item.image) };
    },
    () => session.time,
  );
  let answered = $state(0);

  async function answer(image: number, truth?: Answer) {
    const saved = await session.run(() => commands.answerAudit(image, truth));
    if (saved) answered++;
  }
</script>

{#if next.value}
  {const { image, picture, choices } = $derived(next.value)}
  <LabelQuestion
    title="Which label is right for this image?"
    hint="It was drawn at random. Its present label is hidden, and your answer replaces it. {count(
      answered,
      'answer',
    )} just now."
    busy={session.busy || next.loading}
    {image}
    {picture}
    choices={choices.map((cluster, index) => ({ cluster, key: String(index + 1) }))}
    onanswer={(truth) => answer(image, truth)}
  >
    <Button look="primary" keys={['Enter']} onclick={() => session.go('audit')}>See the results</Button>
  </LabelQuestion>
{:else if next.answered}
  <QualityScreen />
{/if}
