<script lang="ts">
  import type { Finding } from '../../project/library/device-test.ts';
  import { testDevice } from '../../workers/client.ts';
  import Button from '../components/Button.svelte';
  import DataTable from '../components/DataTable.svelte';
  import Panel from '../components/Panel.svelte';
  import { download } from '../import/files.ts';
  import { messages } from '../core/messages.svelte.ts';
  import { today } from '../core/wording.ts';

  let findings = $state<Finding[]>([]);
  let running = $state(false);
  let large = $state(false);

  async function graphicsCard(): Promise<string> {
    const adapter = await (navigator as Partial<Navigator>).gpu?.requestAdapter({
      powerPreference: 'high-performance',
    });
    if (!adapter) return 'none that this browser offers';
    const { vendor, architecture, isFallbackAdapter } = adapter.info;
    return `${vendor} ${architecture}${isFallbackAdapter ? ', in software' : ''}`;
  }

  async function run() {
    running = true;
    findings = [
      { name: 'Graphics card', result: await graphicsCard() },
      {
        name: 'Processor cores',
        result: `${navigator.hardwareConcurrency}${crossOriginIsolated ? '' : ', one for the model'}`,
      },
    ];
    await testDevice(large ? 1e6 : 1e5, (finding) => findings.push(finding)).catch(messages.problem);
    running = false;
  }

  function save() {
    const lines = [navigator.userAgent, ...findings.map(({ name, result }) => `${name}: ${result}`)];
    download(new Blob([lines.join('\n')]), `Baleen device test ${today()}.txt`);
  }
</script>

<svelte:head><title>Test this device · Baleen</title></svelte:head>

<main>
  <Panel title="Test this device" wide>
    <p>Checks that this browser computes right answers, and times it. Nothing is sent anywhere.</p>
    {#if findings.length > 0}
      <DataTable
        label="Results"
        headings={['Test', 'Result']}
        rows={findings.map(({ name, result, failed }) => ({ name, cells: [failed ? 'failed' : result] }))}
      />
      {#each findings.filter(({ failed }) => failed) as { name, result } (name)}<p role="alert">{result}</p>{/each}
    {/if}
    <div class="row">
      <Button look="primary" keys={['Enter']} disabled={running} onclick={run}>
        {running ? 'Testing…' : 'Run the test'}
      </Button>
      <label><input type="checkbox" bind:checked={large} /> With a million points</label>
      <Button disabled={running || findings.length === 0} onclick={save}>Save the report</Button>
      <a href="#/">All projects</a>
    </div>
  </Panel>
</main>

<style>
  main {
    flex: 1;
    display: flex;
  }
</style>
