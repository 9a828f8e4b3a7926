<script lang="ts">
  import pLimit from 'p-limit';
  import { untrack } from 'svelte';
  import { messages } from '../core/messages.svelte.ts';
  import { setSession, type Session } from '../core/session.svelte.ts';
  import ProjectFrame from '../core/ProjectFrame.svelte';
  import type { MenuEntry, Place } from '../core/steps.ts';
  import { number, reversal } from '../core/wording.ts';
  import MethodsScreen from '../publishing/MethodsScreen.svelte';
  import ArchiveScreen from './exchange/ArchiveScreen.svelte';
  import CatalogueScreen from './catalogue/CatalogueScreen.svelte';
  import ExportScreen from './exchange/ExportScreen.svelte';
  import IdentifyScreen from './identify/IdentifyScreen.svelte';
  import HistoriesScreen from './results/HistoriesScreen.svelte';
  import ResultsScreen from './results/ResultsScreen.svelte';
  import IndividualScreen from './catalogue/IndividualScreen.svelte';
  import MatchScreen from './search/MatchScreen.svelte';
  import PairGridScreen from './review/PairGridScreen.svelte';
  import PhotosScreen from './crops/PhotosScreen.svelte';
  import ReturnScreen from './review/ReturnScreen.svelte';
  import ReviewScreen from './review/ReviewScreen.svelte';
  import TeamScreen from './review/TeamScreen.svelte';
  import WildbookScreen from './exchange/WildbookScreen.svelte';

  let { session: given, step, item }: { session: Session; step?: string | null; item?: string } = $props();
  const session = setSession(untrack(() => given)) as Session<'match'>;
  const { unsearched, searched, verdicts, individuals, settings, toAnswer, contradictions } = $derived(
    session.overview,
  );
  const places: Place[] = $derived(
    settings.pack
      ? [
          { name: 'Review', steps: [['review', 'Review', toAnswer]] },
          { name: 'Send back', steps: [['export', 'Send back']] },
        ]
      : [
          { name: 'Photos', steps: [['photos', 'Photos']] },
          {
            name: 'Identify',
            steps: [
              ['identify', 'Who is this?'],
              ['match', 'Match', searched ? unsearched : 0],
              ['review', 'Review', contradictions],
            ],
          },
          { name: 'Catalogue', steps: [['catalogue', 'Catalogue']] },
          {
            name: 'Results',
            steps: [
              ['results', 'Summary'],
              ['export', 'Exports'],
            ],
          },
        ],
  );
  const MENU: MenuEntry[] = [
    { path: 'team', name: 'Team', about: 'Share the review among volunteers' },
    { path: 'match/compare', name: 'Compare', about: 'Try other methods, and score their runs' },
    { path: 'match/run', name: 'Run file', about: 'Baleen’s own ranking of the pairs, for scoring elsewhere' },
  ];
  const menu = $derived(settings.pack ? undefined : MENU);

  /** An undone verdict's pair comes back on screen. */
  async function reverseOne(direction: 'undo' | 'redo') {
    const reversed = (await session.run((commands) => commands.reverse(direction)))?.result;
    if (!reversed) return;
    const { verb, pair } = reversed;
    messages.note(reversal(direction, verb));
    const isInGrid = (step === 'review' && item === 'grid') || item === 'bursts';
    if (verb === 'verdict' && pair && !isInGrid && step !== 'identify') {
      await session.go('review', direction === 'undo' ? `${pair.a},${pair.b}` : undefined);
    }
  }

  /** In a quick run of undos, each waits for the one before. */
  const inTurn = pLimit(1);
  const reverse = (direction: 'undo' | 'redo') => inTurn(reverseOne, direction);
</script>

<ProjectFrame {places} {menu} {step} {reverse} backdrop="var(--sunken)">
  {#snippet score()}
    <p>
      <strong>{number(verdicts)}</strong> judged{#if !settings.pack}&nbsp;· <strong>{number(individuals)}</strong> seen again{/if}
    </p>
  {/snippet}
  {#if step === 'photos'}<PhotosScreen />
  {:else if step === 'identify'}<IdentifyScreen chosen={item} onundo={() => reverse('undo')} />
  {:else if step === 'match'}{#key item}<MatchScreen isAdvanced={item === 'compare' || item === 'run'} />{/key}
  {:else if step === 'review' && (item === 'grid' || item === 'bursts')}
    {#key item}<PairGridScreen queue={item === 'grid' ? 'best' : 'bursts'} />{/key}
  {:else if step === 'review'}<ReviewScreen chosen={item} onundo={() => reverse('undo')} />
  {:else if step === 'catalogue' && item}{#key item}<IndividualScreen which={item} />{/key}
  {:else if step === 'catalogue'}<CatalogueScreen />
  {:else if step === 'team'}<TeamScreen />
  {:else if step === 'results'}<ResultsScreen />
  {:else if step === 'export' && settings.pack}<ReturnScreen />
  {:else if step === 'export' && item === 'wildbook'}<WildbookScreen />
  {:else if step === 'export' && item === 'histories'}<HistoriesScreen />
  {:else if step === 'export' && item === 'archive'}<ArchiveScreen />
  {:else if step === 'export' && item === 'methods'}<MethodsScreen read={session.commands.methodsRecord} />
  {:else if step === 'export'}<ExportScreen />
  {/if}
</ProjectFrame>
