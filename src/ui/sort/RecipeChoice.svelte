<script lang="ts">
  import type { RecipeName } from '../../embedding/recipes.ts';
  import { getSession } from '../session.svelte.ts';
  import { RECIPES } from '../wording.ts';

  const session = getSession<'sort'>();
  const { chosenRecipe, recognised } = $derived(session.overview.settings);

  function choose({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    select.blur();
    void session.run((commands) => commands.chooseRecipe((select.value || undefined) as RecipeName | undefined));
  }
</script>

<select
  aria-label="Kind of image"
  title="Changing this embeds the images again. Your decisions are kept."
  value={chosenRecipe ?? ''}
  onchange={choose}
>
  <option value="">
    {recognised
      ? `Recognised: ${recognised.recipe === 'photo' ? 'photographs' : 'specimens'}`
      : 'Recognise automatically'}
  </option>
  {#each Object.entries(RECIPES) as [recipe, name] (recipe)}<option value={recipe}>{name}</option>{/each}
</select>
