<script lang="ts">
  import type { Cleaning } from '../../../images/cleaning.ts';
  import Button from '../../components/Button.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';

  let { onclose }: { onclose: () => void } = $props();
  const session = getSession<'sort'>();
  const sources = new Query(session.commands.listSources);
  let chosen = $state(0);
  const card = $derived(sources.value?.[chosen]);
  let cleaning: Cleaning | undefined = $derived(card?.cleaning);

  async function apply() {
    if (await session.run((commands) => commands.setCleaning(card!.source, cleaning!))) onclose();
  }
</script>

<Dialog title="What the model sees" size="wide" {onclose}>
  {#if card && cleaning}
    {const { footer, invert } = $derived(cleaning)}
    <p class="muted">
      A scale bar or a dark field would mislead the model, so it is kept from it. You always see the original.
    </p>
    <div class="row">
      <select aria-label="Source" bind:value={chosen}>
        {#each sources.value! as { source, images }, value (value)}
          <option {value}>{source || 'Loose files'}: {count(images, 'image')}</option>
        {/each}
      </select>
      <label>
        Cut
        <input
          type="number"
          min="0"
          max="1000"
          bind:value={() => footer, (rows) => (cleaning = { invert, footer: rows ?? 0 })}
        />
        rows from the bottom
      </label>
      <label>
        <input type="checkbox" bind:checked={() => invert, (on) => (cleaning = { footer, invert: on })} /> Light on dark
      </label>
    </div>
    {#each ['Before', 'After'] as stage (stage)}
      <div class="examples">
        <strong>{stage}</strong>
        {#each card.examples as image (image)}
          <span>
            {#await session.thumbnails.get(image) then { url, width, height }}
              {const shown = $derived(stage === 'After' && height > footer + 2 ? height - footer : height)}
              <svg viewBox="0 0 {width} {height}" role="img" aria-label="{stage}: an example">
                <svg {width} height={shown}>
                  <image
                    href={url}
                    {width}
                    {height}
                    style:filter={stage === 'After' && invert ? 'invert(1)' : undefined}
                  />
                </svg>
              </svg>
            {/await}
          </span>
        {/each}
      </div>
    {/each}
  {/if}
  {#snippet actions()}
    <Button look="primary" disabled={cleaning === card?.cleaning} onclick={apply}>Embed them again like this</Button>
  {/snippet}
</Dialog>

<style>
  input[type='number'] {
    width: 5.5em;
  }
  .examples {
    display: grid;
    grid-template-columns: 4em repeat(6, minmax(0, 1fr));
    align-items: center;
    gap: 6px;
    padding: 8px;
    border-radius: var(--radius);
    background: var(--line);
  }
  span > svg {
    display: block;
    width: 100%;
    aspect-ratio: 1;
  }
</style>
