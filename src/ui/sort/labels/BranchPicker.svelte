<script lang="ts">
  import Dialog from '../../components/Dialog.svelte';
  import { count } from '../../core/wording.ts';
  import type { Placed } from './tree-layout.ts';

  interface Props {
    title: string;
    branches: Placed[];
    /** Called with nothing for the top of the tree. */
    onpick: (branch?: Placed) => void;
    onclose: () => void;
  }

  let { title, branches, onpick, onclose }: Props = $props();
  const pathOf = (branch: Placed) =>
    branch
      .ancestors()
      .filter(({ data }) => data.kind === 'branch')
      .reverse()
      .map(({ data }) => data.name || 'unnamed')
      .join('/');
</script>

<Dialog {title} {onclose}>
  <div>
    <button class="plain" onclick={() => onpick()}>The top, on no branch</button>
    {#each branches as branch (branch.data.id)}
      <button class="plain" onclick={() => onpick(branch)}>
        <strong>{pathOf(branch)}</strong> <span class="muted">{count(branch.leaves().length, 'cluster')}</span>
      </button>
    {/each}
  </div>
</Dialog>

<style>
  div {
    display: grid;
    overflow-y: auto;
  }
  button {
    padding: 8px 10px;
    border-radius: var(--radius);
    outline-offset: -2px;
    overflow-wrap: anywhere;
  }
  button:hover {
    background: var(--accent-soft);
  }
</style>
