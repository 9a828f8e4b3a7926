<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { Query } from '../core/query.svelte.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { appearanceOf, MOST_CAPTIONS, MOST_CONTRAST, TILE_SIZES } from './appearance.svelte.ts';

  let { onclose }: { onclose: () => void } = $props();
  const session = getSession<'sort'>();
  const appearance = appearanceOf(session);
  const { tile, contrast, columns } = $derived(appearance.choices);
  const names = new Query(session.commands.listColumns);
  const unused = $derived(names.value?.filter((name) => !columns.includes(name)) ?? []);

  const SWITCHES = [
    ['invert', 'Invert light and dark'],
    ['enlargesSpecks', 'Enlarge specks in empty frames'],
    ['trueSize', 'Draw all at the same scale'],
  ] as const;

  function addColumn({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    appearance.choose({ columns: [...columns, select.value] });
    select.value = '';
  }

  const removeColumn = (name: string) => appearance.choose({ columns: columns.filter((other) => other !== name) });
</script>

<Dialog title="Appearance" size="corner" {onclose}>
  <label class="pair">
    Tile size
    <select bind:value={() => tile, (tile) => appearance.choose({ tile })}>
      <option value={0}>Fit the page</option>
      {#each Object.entries(TILE_SIZES) as [name, side] (name)}<option value={side}>{name}</option>{/each}
    </select>
  </label>
  <label class="pair">
    Contrast
    <input
      type="range"
      min="1"
      max={MOST_CONTRAST}
      step="0.25"
      bind:value={() => contrast, (contrast) => appearance.choose({ contrast })}
    />
  </label>
  {#each SWITCHES as [choice, name] (choice)}
    <label class="row">
      <input
        type="checkbox"
        bind:checked={() => appearance.choices[choice], (isOn) => appearance.choose({ [choice]: isOn })}
      />
      {name}
    </label>
  {/each}
  <div class="field">
    Under each image
    {#each columns as name (name)}
      <div class="row">
        <span class="grow clip muted">{name}</span>
        <Button look="icon" aria-label="Remove {name}" onclick={() => removeColumn(name)}><X size={16} /></Button>
      </div>
    {/each}
    {#if names.value?.length === 0}
      <p class="muted">Drop a table about the images, and its columns can be shown here.</p>
    {:else if columns.length < MOST_CAPTIONS && unused.length > 0}
      <select aria-label="Add a column" onchange={addColumn}>
        <option value="">Add a column…</option>
        {#each unused as name (name)}<option value={name}>{name}</option>{/each}
      </select>
    {/if}
  </div>
  {#snippet actions()}<Button look="quiet" onclick={() => appearance.reset()}>Reset</Button>{/snippet}
</Dialog>

<style>
  .pair {
    display: grid;
    grid-template-columns: 5.5em minmax(0, 1fr);
    align-items: center;
  }
  .field {
    grid-template-columns: minmax(0, 1fr);
  }
  p {
    font-size: 0.85rem;
  }
</style>
