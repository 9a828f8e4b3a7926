<script lang="ts">
  import Button from '../components/Button.svelte';
  import { getSession } from '../core/session.svelte.ts';
  import { count } from '../core/wording.ts';

  const session = getSession<'match'>();
  const { next, searched, unsearched, unidentified } = $derived(session.overview);
  const labels = $derived({
    photos: 'See the photos',
    identify: `Identify ${count(unidentified, 'photo')}`,
    match: searched ? `Match ${count(unsearched, 'new photo')}` : 'Go on to matching',
    review: 'Review the pairs',
    catalogue: 'See the catalogue',
    export: 'Export',
  });

  async function onclick() {
    if (next !== 'match' || !searched) return session.go(next);
    const started = await session.run((commands) => commands.match());
    if (started) await session.go('review');
  }
</script>

<Button look="primary" keys={['Enter']} {onclick}>{labels[next]}</Button>
