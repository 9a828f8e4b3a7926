<script lang="ts">
  import { untrack } from 'svelte';
  import type { LabelDetails } from '../../../sorting/record/label-details.ts';
  import DetailsDialog from '../DetailsDialog.svelte';

  interface Props {
    path: string[];
    typed: LabelDetails;
    /** What the label has where nothing is typed. */
    otherwise: LabelDetails;
    onclose: () => void;
  }

  let { path, typed, otherwise, onclose }: Props = $props();
  const before = untrack(() => ({
    ecotaxaId: '',
    aphiaId: '',
    scientificName: '',
    kingdom: '',
    isLiving: undefined,
    ...typed,
  }));
  let ecotaxaId = $state(before.ecotaxaId);
  let aphiaId = $state(before.aphiaId);
  let scientificName = $state(before.scientificName);
  let kingdom = $state(before.kingdom);
  let isLiving = $state(before.isLiving ?? null);
  const usualName = $derived((aphiaId ? undefined : otherwise.scientificName) ?? 'If not the label');
  const inherited = $derived(otherwise.isLiving ? 'Yes, inherited' : 'No, inherited');
  const isFromFormerName = $derived(!!typed.isCarried || !!typed.formerName);
  const hint = $derived(
    isFromFormerName
      ? 'These ids are those of the label’s former name. They go into the EcoTaxa update and the archive only once you save them here.'
      : 'Ids in grey come from the imported taxonomy. Labels under this one inherit its kingdom and whether it is living, but not its ids.',
  );
</script>

<DetailsDialog
  title="Details of {path.at(-1)}"
  {hint}
  isChanged={isFromFormerName ||
    ecotaxaId !== before.ecotaxaId ||
    aphiaId !== before.aphiaId ||
    scientificName !== before.scientificName ||
    kingdom !== before.kingdom ||
    isLiving !== (before.isLiving ?? null)}
  save={(commands) =>
    commands.describeLabel(path, { ecotaxaId, aphiaId, scientificName, kingdom, isLiving: isLiving ?? undefined })}
  {onclose}
>
  <label class="field">
    WoRMS AphiaID
    <input bind:value={aphiaId} placeholder={otherwise.aphiaId} maxlength="200" autocomplete="off" />
  </label>
  <label class="field">
    Its name in WoRMS
    <input bind:value={scientificName} placeholder={usualName} maxlength="200" autocomplete="off" />
  </label>
  <label class="field">
    Kingdom
    <input bind:value={kingdom} placeholder={otherwise.kingdom} maxlength="200" autocomplete="off" />
  </label>
  <label class="field">
    EcoTaxa id
    <input bind:value={ecotaxaId} placeholder={otherwise.ecotaxaId} maxlength="200" autocomplete="off" />
  </label>
  <label class="field">
    Living
    <select bind:value={isLiving}>
      <option value={null}>{otherwise.isLiving === undefined ? 'Not known' : inherited}</option>
      <option value={true}>Yes</option>
      <option value={false}>No</option>
    </select>
  </label>
</DetailsDialog>
