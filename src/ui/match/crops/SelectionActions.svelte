<script lang="ts">
  import type { Photo } from '../../../project/match/crops/photos.ts';
  import Button from '../../components/Button.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number } from '../../core/wording.ts';
  import DescribeDialog from './DescribeDialog.svelte';

  /** `photos` are the selected ones, and `onclear` selects none. */
  let { photos, onclear }: { photos: Photo[]; onclear: () => void } = $props();
  const session = getSession<'match'>();
  let isDescribing = $state(false);
  const inUse = $derived(photos.filter(({ aside }) => !aside));
  const setAside = $derived(photos.filter(({ aside }) => aside));

  async function move(moved: Photo[], aside: boolean) {
    const ids = moved.map(({ graded }) => graded[0].id);
    if (!(await session.run((commands) => commands.describePhotos(ids, { aside })))) return;
    messages.note(`${aside ? 'Set aside' : 'Brought back'} ${count(ids.length, 'photo')}`);
    onclear();
  }
</script>

<Button look="quiet" keys={['Esc', 'Escape']} onclick={onclear}>Select none</Button>
{#if setAside.length > 0}
  <Button keys={['B']} onclick={() => move(setAside, false)}>Bring {number(setAside.length)} back</Button>
{/if}
{#if inUse.length > 0}
  <Button keys={['A']} onclick={() => move(inUse, true)}>Set {number(inUse.length)} aside</Button>
{/if}
<Button look="primary" keys={['D']} onclick={() => (isDescribing = true)}>Describe {number(photos.length)}…</Button>

{#if isDescribing}<DescribeDialog {photos} onclose={() => (isDescribing = false)} />{/if}
