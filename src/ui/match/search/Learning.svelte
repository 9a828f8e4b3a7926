<script lang="ts">
  import Download from '../../components/Download.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import { messages } from '../../core/messages.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, number, percent } from '../../core/wording.ts';
  import { PRESETS } from './method-names.ts';

  /** `preset` is the one that is chosen on screen. */
  let { isOn = $bindable(), preset }: { isOn: boolean; preset: keyof typeof PRESETS } = $props();
  const session = getSession<'match'>();
  const { settings, searched } = $derived(session.overview);
  const { offeredDescriptor: offered, isImproving, matching } = $derived(settings);
  const descriptor = $derived(settings.descriptor?.preset === preset ? settings.descriptor : undefined);
  const test = $derived(settings.learning?.preset === preset ? settings.learning.test : undefined);

  async function take(file: File) {
    if (await session.run((commands) => commands.importDescriptor(file)))
      messages.note('Baleen will test it on these photos.');
  }
</script>

<label>
  <input type="checkbox" bind:checked={isOn} /> Learn what these animals’ marks look like, from the surest pairs
</label>
{#if isOn}
  <p class="muted" role="status">
    {#if descriptor}
      In use: a descriptor of marks that was learned from {count(descriptor.pairs, 'pair')} of photos.
    {:else if searched && !isImproving && !matching && !test && settings.options.learning !== false}
      Nothing has been learned. That takes about 60 sure pairs, or a descriptor saved from a larger project.
    {:else if !test}
      It goes on in the background after matching, and is used only if it does better.
    {/if}
    {#if test}
      In the latest test, on {number(test.marks)} marks, the new descriptor found {percent(test.learned, 1)} again and the
      one before it {percent(test.before, 1)}.
    {/if}
    {#if offered && offered.preset !== preset}
      Another descriptor is for “{PRESETS[offered.preset].name}”, and waits for a search of those.
    {:else if offered && !offered.isTested}
      The descriptor that you added is used once matching has found a few sure pairs to test it on.
    {/if}
  </p>
  <div class="row">
    {#if descriptor}
      <Download name="marks.baleen-descriptor" make={session.commands.exportDescriptor}>Save the descriptor</Download>
    {/if}
    <FileButton name="descriptor" accept=".baleen-descriptor" onfile={take}>Use a saved descriptor…</FileButton>
  </div>
{/if}
