<script lang="ts">
  import type { WorkedExample } from '../../../project/sort/counts/working.ts';
  import { sampleTitle } from './amounts.ts';

  let { example }: { example: WorkedExample } = $props();
  const { instrument, id, sample, steps } = $derived(example);
</script>

<table>
  <caption>
    <strong>{instrument ? `The formula for your ${instrument}` : 'The formula'}</strong>
    <span class="muted">with the object {id}, of {sampleTitle(sample)}</span>
  </caption>
  <tbody>
    {#each steps as { name, formula, value } (name)}
      <tr>
        <th scope="row">{name}</th>
        <td class="muted">{formula}</td>
        <td class="value">{value}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    border-collapse: collapse;
    font-size: 0.9rem;
  }
  caption {
    padding-bottom: 4px;
  }
  caption,
  th,
  td {
    text-align: start;
    overflow-wrap: anywhere;
  }
  th,
  td {
    padding: 4px 12px 4px 0;
    border-top: 1px solid var(--line);
    font-weight: 400;
    vertical-align: top;
  }
  th,
  .value {
    width: 0;
    white-space: nowrap;
  }
  .value {
    padding-right: 0;
    text-align: end;
  }
</style>
