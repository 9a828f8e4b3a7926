<script lang="ts">
  import BreakAtSlashes from './BreakAtSlashes.svelte';

  interface Props {
    label: string;
    headings: string[];
    /** `colour` ties a row to its curve. */
    rows: { name: string; colour?: string; cells: string[] }[];
  }

  let { label, headings, rows }: Props = $props();
  const LONGEST_UNBROKEN = 24;
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div tabindex="0" role="region" aria-label={label}>
  <table>
    <thead>
      <tr>
        {#each headings as heading, column (column)}<th>{heading}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as { name, colour, cells }, index (index)}
        <tr>
          <th scope="row">
            {#if colour}<i style:background={colour}></i>{/if}<BreakAtSlashes text={name} />
          </th>
          {#each cells as cell, column (column)}<td class={{ long: cell.length > LONGEST_UNBROKEN }}>{cell}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    overflow: auto;
    font-size: 0.9rem;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 5px 8px;
    border-bottom: 1px solid var(--line);
    font-weight: 400;
    text-align: end;
  }
  td {
    white-space: nowrap;
  }
  td.long {
    min-width: 9em;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  thead {
    color: var(--muted);
  }
  th:first-child {
    padding-left: 0;
    text-align: start;
    min-width: 8em;
    overflow-wrap: anywhere;
  }
  i {
    display: inline-block;
    width: 14px;
    height: 4px;
    margin-right: 6px;
    vertical-align: middle;
  }
</style>
