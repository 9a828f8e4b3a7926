<script lang="ts">
  import { untrack } from 'svelte';
  import { replace } from 'svelte-spa-router';
  import Banner from '../components/Banner.svelte';
  import DropTarget from '../components/DropTarget.svelte';
  import { setSession, type Session } from '../session.svelte.ts';
  import JobBar from '../shell/JobBar.svelte';
  import { count, cssColour } from '../wording.ts';
  import ClusterScreen from './ClusterScreen.svelte';
  import ExportScreen from './ExportScreen.svelte';
  import GrowScreen from './GrowScreen.svelte';
  import ImagesScreen from './ImagesScreen.svelte';
  import MembersScreen from './MembersScreen.svelte';
  import NameScreen from './NameScreen.svelte';
  import TopBar from './TopBar.svelte';
  import ValidateScreen from './ValidateScreen.svelte';

  let { session, step, cluster }: { session: Session; step?: string | null; cluster?: string } = $props();
  setSession(untrack(() => session));
  const { settings, jobs, names, recipe } = $derived(session.overview);
  const backdrop = $derived(recipe === 'photo' ? 'var(--sunken)' : cssColour(settings.recognised?.background));

  const screens = {
    images: ImagesScreen,
    cluster: ClusterScreen,
    validate: ValidateScreen,
    name: NameScreen,
    export: ExportScreen,
  };
  const Screen = $derived(Object.entries(screens).find(([name]) => name === step)?.[1]);

  $effect(() => {
    if (!Screen && step !== 'grow') void replace(untrack(() => session.path(session.overview.next)));
  });
</script>

<svelte:head><title>{settings.name} · Baleen</title></svelte:head>
<DropTarget label="Drop to add to this project" onfiles={(drop) => session.add(drop)} />

<TopBar {step} />
<!-- Focus follows the step, so that Enter is the new screen's and not the link's that led to it. -->
<main tabindex="-1" style:--backdrop={backdrop} {@attach (main) => void (step && main.focus())}>
  {#if session.gathered !== undefined}
    <Banner><strong>Reading</strong>{session.gathered > 0 ? count(session.gathered, 'file') : '…'}</Banner>
  {/if}
  {#each jobs as job (job.kind)}<JobBar {job} />{/each}

  {#if step === 'grow'}
    <GrowScreen {cluster} />
  {:else if step === 'name' && cluster}
    {#key cluster}<MembersScreen id={cluster} />{/key}
  {:else if Screen}
    <Screen />
  {/if}
</main>

<datalist id="names">
  {#each names as name (name)}<option value={name}></option>{/each}
</datalist>

<style>
  main {
    flex: 1;
    min-height: 0;
    display: flex;
    flex-direction: column;
    outline: none;
  }
</style>
