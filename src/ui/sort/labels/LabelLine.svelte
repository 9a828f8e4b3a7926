<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Pencil from '@lucide/svelte/icons/pencil';
  import type { LabelRow } from '../../../project/sort/labels/label-tree.ts';
  import Button from '../../components/Button.svelte';
  import PathText from '../../components/PathText.svelte';
  import { isSmallScreen } from '../../components/device.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { number } from '../../core/wording.ts';
  import Examples from './Examples.svelte';
  import { routeOf } from './label-route.ts';
  import LabelDetailsButton from './LabelDetailsButton.svelte';

  interface Props {
    row: LabelRow;
    /** In a list of search results, a row is not indented and shows its whole path. */
    isFlat: boolean;
    isFolded: boolean;
    ontoggle: () => void;
  }

  let { row, isFlat, isFolded, ontoggle }: Props = $props();
  const session = getSession<'sort'>();
  const DEEPEST_INDENT = 8;
  const total = $derived(row.validated + row.predicted);
  const above = $derived(isFlat ? row.path.slice(0, -1) : row.above);
  const details = $derived(
    [
      row.isLiving === false && 'Not living',
      row.aphiaId && `WoRMS ${row.aphiaId}`,
      row.ecotaxaId && `EcoTaxa ${row.ecotaxaId}`,
    ]
      .filter(Boolean)
      .join(' · '),
  );
</script>

<div class="line" style:--depth={isFlat ? 0 : Math.min(row.depth, DEEPEST_INDENT)}>
  <span class="toggle">
    {#if row.descendants > 0 && !isFlat}
      <Button look="icon" repeats aria-label="What is under {row.name}" aria-expanded={!isFolded} onclick={ontoggle}>
        {#if isFolded}<ChevronRight size={18} />{:else}<ChevronDown size={18} />{/if}
      </Button>
    {/if}
  </span>
  <a href="#{session.path('labels', routeOf(row.path))}">
    <span class="words">
      {#if above.length > 0}<small class="muted"><PathText path={above.join('/')} /></small>{/if}
      <strong>{row.name}</strong>
      {#if details}<small class="muted">{details}</small>{/if}
    </span>
    <span class="counts">
      <strong>{number(total)}</strong>
      <span class="bar" aria-hidden="true"><span style:width="{(100 * row.validated) / (total || 1)}%"></span></span>
      <small class="muted">{number(row.validated)} validated, {number(row.predicted)} predicted</small>
    </span>
    <span class="examples"><Examples images={row.examples} side={isSmallScreen() ? 40 : 56} /></span>
  </a>
  <LabelDetailsButton
    path={row.path}
    look="icon"
    aria-label="Details of {row.name}"
    title="Ids, and whether it is living"
  >
    <Pencil size={16} />
  </LabelDetailsButton>
</div>

<style>
  .line {
    --indent: calc(var(--depth) * 18px);
    display: flex;
    align-items: center;
    padding: 0 var(--gutter) 0 calc(var(--gutter) / 2 + var(--indent));
    border-bottom: 1px solid var(--line);
  }
  .line:hover {
    background: var(--accent-soft);
  }
  .toggle {
    flex: none;
    width: var(--control);
  }
  a {
    flex: 1;
    display: flex;
    align-items: center;
    gap: 16px;
    min-width: 0;
    padding: 5px 0;
    color: inherit;
    text-decoration: none;
    outline-offset: -2px;
  }
  .words,
  .counts {
    flex: none;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
  }
  .words {
    width: calc(330px - var(--indent));
  }
  .counts {
    width: 220px;
    gap: 2px;
    font-variant-numeric: tabular-nums;
  }
  .bar {
    display: flex;
    height: 4px;
    border-radius: 2px;
    background: var(--line);
    overflow: hidden;
  }
  .bar span {
    background: var(--accent);
  }
  .examples {
    flex: 1;
    display: flex;
    min-width: 0;
  }
  @media (width < 700px) {
    .line {
      --indent: calc(var(--depth) * 8px);
    }
    a {
      display: grid;
      grid-template-columns: minmax(0, 1fr) 84px;
      gap: 0 8px;
    }
    .words,
    .counts {
      grid-column: 1;
      width: auto;
    }
    .examples {
      grid-area: 1 / 2 / 3;
    }
  }
</style>
