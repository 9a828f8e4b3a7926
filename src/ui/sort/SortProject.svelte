<script lang="ts">
  import { mean } from 'd3-array';
  import pLimit from 'p-limit';
  import { untrack } from 'svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { Query } from '../core/query.svelte.ts';
  import { setSession, type Session } from '../core/session.svelte.ts';
  import ProjectFrame from '../core/ProjectFrame.svelte';
  import type { MenuEntry, Place } from '../core/steps.ts';
  import { cssColour, number, percent, perClick, reversal } from '../core/wording.ts';
  import { appearanceOf } from '../grid/appearance.svelte.ts';
  import AppearanceButton from '../grid/AppearanceButton.svelte';
  import { pictureFilter } from '../grid/picture-filter.ts';
  import AuditScreen from './labels/AuditScreen.svelte';
  import ClusterScreen from './loop/ClusterScreen.svelte';
  import CompareScreen from './evaluation/CompareScreen.svelte';
  import Consequences from './labels/Consequences.svelte';
  import CountsScreen from './counts/CountsScreen.svelte';
  import ResultsScreen from './counts/ResultsScreen.svelte';
  import ArchiveScreen from './exchange/ArchiveScreen.svelte';
  import MethodsScreen from '../publishing/MethodsScreen.svelte';
  import DisputesScreen from './labels/DisputesScreen.svelte';
  import EcotaxaScreen from './exchange/EcotaxaScreen.svelte';
  import ExportScreen from './exchange/ExportScreen.svelte';
  import FeaturesScreen from './features/FeaturesScreen.svelte';
  import GrowScreen from './loop/GrowScreen.svelte';
  import ImagesScreen from './labels/ImagesScreen.svelte';
  import LabelImagesScreen from './labels/LabelImagesScreen.svelte';
  import LabelsScreen from './labels/LabelsScreen.svelte';
  import MapScreen from './features/MapScreen.svelte';
  import MembersScreen from './labels/MembersScreen.svelte';
  import MislabelledScreen from './labels/MislabelledScreen.svelte';
  import NameScreen from './labels/NameScreen.svelte';
  import NetworkScreen from './features/NetworkScreen.svelte';
  import Offered from './features/Offered.svelte';
  import Misfit from './classifier/Misfit.svelte';
  import PredictScreen from './classifier/PredictScreen.svelte';
  import QualityScreen from './labels/QualityScreen.svelte';
  import SamplesScreen from './samples/SamplesScreen.svelte';
  import TeamScreen from './labels/TeamScreen.svelte';
  import ValidateScreen from './loop/ValidateScreen.svelte';

  let { session: given, step, item }: { session: Session; step?: string | null; item?: string } = $props();
  const session = setSession(untrack(() => given)) as Session<'sort'>;
  const { settings, names, recipe, images, sorted, clicks, toValidate, toGrow, unnamed } = $derived(session.overview);
  const showsPhotos = $derived(recipe === 'photo' || recipe === 'dinov2');
  const backdrop = $derived(showsPhotos ? 'var(--sunken)' : cssColour(settings.recognised?.background));
  const brightness = $derived(showsPhotos ? 0.5 : mean(settings.recognised?.background ?? [255])! / 255);
  const appearance = appearanceOf(session);
  const filter = $derived(pictureFilter(appearance.choices, brightness));
  /** Browsers slow down on a longer list of completions. */
  const MOST_TAXA = 5000;
  const importing = $derived(session.isImporting);
  const taxa = new Query(session.commands.taxonNames, () => importing);
  const places: Place[] = $derived([
    { name: 'Images', steps: [['images', 'Images']] },
    {
      name: 'Sort',
      steps: [
        ['cluster', 'Cluster'],
        ['validate', 'Validate', toValidate],
        ['grow', 'Grow', session.overview.isPlanning ? 'unknown' : toGrow],
        ['predict', 'Predict'],
      ],
    },
    {
      name: 'Labels',
      steps: [
        ['labels', 'Tree'],
        ['name', 'Name', unnamed],
        ['audit', 'Quality'],
      ],
    },
    {
      name: 'Results',
      steps: [
        ['results', 'Summary'],
        ['export', 'Exports'],
        ['samples', 'Samples'],
      ],
    },
  ]);
  const menu: MenuEntry[] = [
    { path: 'team', name: 'Team', about: 'Exchange labels with colleagues' },
    { path: 'images/features', name: 'Models', about: 'Choose or train what describes the images' },
    { path: 'cluster/compare', name: 'Compare', about: 'Find the settings that suit your images' },
  ];

  /** Goes to where the decision was made, so that the person sees what changed. */
  async function reverseOne(direction: 'undo' | 'redo') {
    const reversed = (await session.run((commands) => commands.reverse(direction)))?.result;
    if (!reversed) return;
    const { verb, cluster } = reversed;
    messages.note(reversal(direction, verb));
    if (verb === 'grow') await session.go('grow', direction === 'undo' ? cluster : undefined);
    else if (verb === 'approve' || verb === 'skip' || verb === 'dismiss') await session.go('validate');
    else if (verb === 'predict' || verb === 'unpredict') await session.go('predict');
    else if (verb === 'cluster' || verb === 'suggest') await session.go(direction === 'undo' ? 'cluster' : 'validate');
  }

  /** In a quick run of undos, each waits for the one before. */
  const inTurn = pLimit(1);
  const reverse = (direction: 'undo' | 'redo') => inTurn(reverseOne, direction);
</script>

<ProjectFrame {places} {menu} {step} {reverse} {backdrop} {filter}>
  {#snippet tools()}<AppearanceButton />{/snippet}
  {#snippet score()}
    <p title="{number(sorted)} of {number(images)} images, in {number(clicks)} clicks">
      <strong>{percent(sorted, images)}</strong> sorted
      <span class="pace">· <strong>{perClick(sorted, clicks)}</strong> per click</span>
    </p>
  {/snippet}
  <Consequences />
  <Misfit />
  {#if step === 'images' && item === 'features'}<FeaturesScreen />
  {:else if step === 'images' && item === 'network'}<NetworkScreen />
  {:else if step === 'images' && item === 'map'}<MapScreen />
  {:else if step === 'images'}<ImagesScreen />
  {:else if step === 'cluster' && item === 'compare'}<CompareScreen />
  {:else if step === 'cluster'}<ClusterScreen />
  {:else if step === 'validate'}<ValidateScreen />
  {:else if step === 'grow'}<GrowScreen cluster={item} />
  {:else if step === 'predict'}<PredictScreen />
  {:else if step === 'labels' && item}{#key item}<LabelImagesScreen route={item} />{/key}
  {:else if step === 'labels'}<LabelsScreen />
  {:else if step === 'name' && item}{#key item}<MembersScreen id={item} />{/key}
  {:else if step === 'name'}<NameScreen />
  {:else if step === 'team' && item}<DisputesScreen />
  {:else if step === 'team'}<TeamScreen />
  {:else if step === 'audit' && item === 'mistakes'}<MislabelledScreen />
  {:else if step === 'audit' && item}<AuditScreen />
  {:else if step === 'audit'}<QualityScreen />
  {:else if step === 'export' && item === 'ecotaxa'}<EcotaxaScreen />
  {:else if step === 'export' && item === 'counts'}<CountsScreen />
  {:else if step === 'export' && item === 'archive'}<ArchiveScreen />
  {:else if step === 'export' && item === 'methods'}<MethodsScreen read={session.commands.methodsRecord} />
  {:else if step === 'results'}<ResultsScreen />
  {:else if step === 'export'}<ExportScreen />
  {:else if step === 'samples'}<SamplesScreen />
  {/if}
  {#if session.offered}<Offered file={session.offered} />{/if}
</ProjectFrame>

<datalist id="names">
  {#each new Set([...names, ...(taxa.value ?? []).slice(0, MOST_TAXA)]) as name (name)}<option value={name}
    ></option>{/each}
</datalist>

<style>
  /* The places need the room, and Results has this figure too. */
  @media (width < 1360px) {
    .pace {
      display: none;
    }
  }
</style>
