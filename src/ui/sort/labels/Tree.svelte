<script lang="ts">
  import { tick } from 'svelte';
  import { reaches } from '../../components/keys.ts';
  import { crossing, within, type layOut, type Placed } from './tree-layout.ts';
  import TreeLines from './TreeLines.svelte';
  import TreeRow from './TreeRow.svelte';

  interface Props {
    layout: ReturnType<typeof layOut>;
    chosen?: Placed;
    onchoose: (node: Placed) => void;
    /** What dropping one node on another would do, in words; nothing if it cannot be dropped there. */
    effectOf: (dragged: Placed, target: Placed) => string | undefined;
    ondrop: (dragged: Placed, target: Placed) => void;
  }

  let { layout, chosen, onchoose, effectOf, ondrop }: Props = $props();
  const EDGE = 40;
  /** Rows are drawn this far beyond the view, so that scrolling and Tab find them ready. */
  const OVERSCAN = 300;
  let element: HTMLElement;
  let width = $state(0);
  let height = $state(0);
  let offset = $state(0);
  let drag = $state.raw<{ node: Placed; target?: Placed; x?: number; y?: number }>();
  const gutter = $derived(Math.min(40 + 22 * layout.nodes[0].height, 300, width / 4));
  const lit = $derived(new Set([...(chosen?.descendants() ?? []), ...(drag?.target?.descendants() ?? [])]));

  const drawn = $derived(within(layout.rows, offset - OVERSCAN, offset + height + OVERSCAN));
  const linked = $derived(crossing(layout.nodes, offset - OVERSCAN, offset + height + OVERSCAN));

  function nodeAt(target: Element | null) {
    const id = target?.closest<HTMLElement>('[data-node]')?.dataset.node;
    return layout.nodes.find(({ data }) => data.id === id);
  }

  export function reveal(node: Placed) {
    onchoose(node);
    const { scrollTop, clientHeight } = element;
    element.scrollTop = Math.min(node.down - 60, Math.max(scrollTop, node.down + 60 - clientHeight));
    offset = element.scrollTop;
  }

  export async function editName(node: Placed) {
    reveal(node);
    // Its row is drawn only after the scroll.
    await tick();
    element.querySelector<HTMLInputElement>(`div[data-node="${node.data.id}"] input`)?.select();
  }

  function editNext(node: Placed) {
    const next = layout.rows.find(({ down }) => down > node.down);
    if (next) void editName(next);
  }

  function onpointerdown({ target, button }: PointerEvent) {
    const node = nodeAt(target as Element);
    if (!node || button !== 0) return;
    onchoose(node);
    if ((target as Element).closest('[data-grip]')) drag = { node };
  }

  function aim(x?: number, y?: number) {
    if (!drag || x === undefined || y === undefined) return;
    const over = nodeAt(document.elementFromPoint(x, y));
    drag = { node: drag.node, target: over && effectOf(drag.node, over) ? over : undefined, x, y };
  }

  /** Scrolling brings another row under a pointer that has not moved. */
  function onscroll() {
    offset = element.scrollTop;
    void tick().then(() => aim(drag?.x, drag?.y));
  }

  function onpointermove({ clientX: x, clientY: y }: PointerEvent) {
    if (!drag) return;
    aim(x, y);
    const { top, bottom } = element.getBoundingClientRect();
    // Dragging near the top or the bottom scrolls, and faster the nearer it gets.
    const pastBottom = Math.max(0, y - (bottom - EDGE));
    const pastTop = Math.max(0, top + EDGE - y);
    element.scrollTop += (pastBottom - pastTop) / 2;
  }

  function onpointerup() {
    aim(drag?.x, drag?.y);
    if (drag?.target) ondrop(drag.node, drag.target);
    drag = undefined;
  }

  function onkeydown(event: KeyboardEvent) {
    if (!event.key.startsWith('Arrow') || !reaches(event, element)) return;
    const { rows } = layout;
    const next =
      chosen &&
      {
        ArrowUp: rows.findLast(({ down }) => down < chosen.down),
        ArrowDown: rows.find(({ down }) => down > chosen.down),
        ArrowLeft: chosen.parent,
        ArrowRight: chosen.children?.[0],
      }[event.key];
    event.preventDefault();
    reveal(next ?? chosen ?? rows[0]);
  }
</script>

<svelte:window {onkeydown} {onpointermove} {onpointerup} onpointercancel={() => (drag = undefined)} />

<div
  class={['tree', { dragging: drag }]}
  bind:this={element}
  bind:clientWidth={width}
  bind:clientHeight={height}
  {onscroll}
  role="presentation"
  data-keys="Arrow keys: Move through the tree"
  {onpointerdown}
>
  {#if width > 0}
    <TreeLines nodes={linked} width={gutter} height={layout.height} {chosen} />
    <!-- Rows are placed by the same layout as the dots, so the two cannot part. -->
    <div style:height="{layout.height}px">
      {#each drawn as node (node.data.id)}
        <TreeRow {node} indent={gutter + 4} lit={lit.has(node)} onenter={() => editNext(node)} />
      {/each}
    </div>
  {/if}
</div>

{#if drag?.target}
  <p style:left="{(drag.x ?? 0) + 16}px" style:top="{(drag.y ?? 0) + 8}px">{effectOf(drag.node, drag.target)}</p>
{/if}

<style>
  .tree {
    position: relative;
    flex: 1;
    min-height: 84px;
    overflow-anchor: none;
    overflow: hidden auto;
    border-top: 1px solid var(--line);
  }
  .dragging {
    cursor: grabbing;
    user-select: none;
  }
  p {
    position: fixed;
    z-index: 2;
    padding: 4px 10px;
    border-radius: 6px;
    background: var(--text);
    color: var(--page);
    pointer-events: none;
  }
</style>
