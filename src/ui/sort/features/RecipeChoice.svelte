<script lang="ts">
  import type { SortSettings } from '../../../storage/schema.ts';
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { duration, RECIPES } from '../../core/wording.ts';

  const session = getSession<'sort'>();
  const { settings, images, embedded, jobs } = $derived(session.overview);
  const { chosenRecipe, recognised, specimenRecipe, ownModel, trainedModels, hasImportedFeatures } = $derived(settings);
  const kinds = $derived({
    specimen: specimenRecipe ? 'specimens, as in 0.2' : 'specimens',
    photo: 'photographs',
    dinov2: 'photographs, DINOv2',
  });
  const choices = $derived.by(() => {
    const all = Object.entries(RECIPES);
    if (ownModel) all.push(['own', ownModel.name]);
    if (trainedModels?.length) all.push(['trained', 'The trained network']);
    if (hasImportedFeatures) all.push(['imported', 'Imported features']);
    return all;
  });

  const stage = $derived(
    [jobs.length, embedded > 0, embedded === images, ownModel?.hash, trainedModels?.at(0)?.hash].join(),
  );
  const forecasts = new Query(
    () => session.commands.forecasts().catch(() => ({})),
    () => stage,
  );

  function forecast(recipe: string) {
    const seconds = (forecasts.value as Record<string, number> | undefined)?.[recipe];
    if (seconds === undefined) return '';
    return seconds > 0 ? ` · about ${duration(seconds)}` : ' · ready';
  }

  function choose({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    select.blur();
    void session.run((commands) => commands.chooseRecipe((select.value || undefined) as SortSettings['chosenRecipe']));
  }
</script>

<select
  aria-label="Kind of image"
  title="Changing this embeds the images again. Your decisions are kept."
  value={chosenRecipe ?? ''}
  onchange={choose}
>
  <option value="">
    {recognised ? `Recognised: ${kinds[recognised.recipe]}` : 'Recognise automatically'}
  </option>
  {#each choices as [recipe, name] (recipe)}<option value={recipe}>{name}{forecast(recipe)}</option>{/each}
</select>

<style>
  select {
    width: 250px;
    text-overflow: ellipsis;
  }
</style>
