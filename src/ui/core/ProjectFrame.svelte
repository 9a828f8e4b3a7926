<script lang="ts">
  import { onMount, type ComponentProps, type Snippet } from 'svelte';
  import { replace } from 'svelte-spa-router';
  import Banner from '../components/Banner.svelte';
  import DropTarget from '../components/DropTarget.svelte';
  import { saveLeftDraft } from './drafts.ts';
  import { getSession } from './session.svelte.ts';
  import { count } from './wording.ts';
  import ConfirmImport from '../import/ConfirmImport.svelte';
  import Introduction from './Introduction.svelte';
  import JobBar from './JobBar.svelte';
  import TopBar from './TopBar.svelte';
  import { keepAwake } from './wake-lock.ts';

  interface Props extends ComponentProps<typeof TopBar> {
    /** The colour behind images. */
    backdrop: string;
    /** The CSS filter that images are drawn through. */
    filter?: string;
    children: Snippet;
  }

  let { backdrop, filter = 'none', children, ...bar }: Props = $props();
  const session = getSession();
  const { settings, jobs, next } = $derived(session.overview);
  const step = $derived(bar.step);

  const working = $derived(jobs.some(({ state }) => state === 'running'));

  onMount(() => saveLeftDraft(session));
  $effect(() => {
    if (working) return keepAwake();
  });
  $effect(() => {
    const isInPlace = bar.places.some(({ steps }) => steps.some(([id]) => id === step));
    const isInMenu = bar.menu?.some(({ path }) => path === step);
    if (!isInPlace && !isInMenu) void replace(session.path(next));
  });

  /** Focus follows the step, so that Enter acts on the new screen and not on the link that led to it. */
  function focusOnNewStep(main: HTMLElement) {
    if (step) main.focus();
  }
</script>

<svelte:head><title>{settings.name} · Baleen</title></svelte:head>
<DropTarget label="Drop to add to this project" onfiles={(drop) => session.add(drop)} {...session.ownDrop} />

<TopBar {...bar} />
<main tabindex="-1" style:--backdrop={backdrop} style:--picture-filter={filter} {@attach focusOnNewStep}>
  {#if session.gathered !== undefined}
    <Banner urgency="progress">
      <strong>Reading</strong>{session.gathered > 0 ? count(session.gathered, 'file') : '…'}
    </Banner>
  {/if}
  {#each jobs as job (job.kind)}<JobBar {job} />{/each}
  {#if step}{#key step}<Introduction {step} />{/key}{/if}
  {@render children()}
</main>
{#if session.confirming}<ConfirmImport {...session.confirming} />{/if}

<style>
  main {
    flex: 1;
    min-height: 0;
    display: flex;
    flex-direction: column;
    outline: none;
  }
</style>
