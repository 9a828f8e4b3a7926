<script lang="ts">
  import type { CropCard } from '../../project/match/catalogue.ts';
  import Dialog from '../components/Dialog.svelte';
  import { Query } from '../query.svelte.ts';
  import { getSession } from '../session.svelte.ts';
  import { VERDICTS } from '../wording.ts';
  import CropPicture from './CropPicture.svelte';

  let { crop, onclose }: { crop: CropCard; onclose: () => void } = $props();
  const session = getSession<'match'>();
  const verdicts = new Query(() => session.commands.verdictsOn(crop.id));
  let width = $state(0);
</script>

<Dialog title={crop.path} size="large" {onclose}>
  <div bind:clientWidth={width}><CropPicture {crop} {width} height={Math.round(0.38 * width)} /></div>
  {#if verdicts.value?.length === 0}<p class="muted">It has not been judged against any other photo yet.</p>{/if}
  <div class="verdicts">
    {#each verdicts.value ?? [] as { other, verdict } (other.id)}
      <a class="row" href="#{session.path('review', `${crop.id},${other.id}`)}">
        <CropPicture crop={other} width={170} height={80} />
        <span class="grow clip"><strong>{VERDICTS[verdict]}</strong><br /><span class="muted">{other.path}</span></span>
        <span class="again">Look again</span>
      </a>
    {/each}
  </div>
</Dialog>

<style>
  .verdicts {
    overflow-y: auto;
  }
  a {
    padding: 5px 8px;
    border-radius: var(--radius);
    color: inherit;
    text-decoration: none;
    outline-offset: -2px;
  }
  a:hover {
    background: var(--accent-soft);
  }
  .again {
    color: var(--accent);
  }
</style>
