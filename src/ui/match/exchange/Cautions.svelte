<script lang="ts">
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';

  const session = getSession<'match'>();
  const { contradictions, unsearched, bursts } = $derived(session.overview);
</script>

{#if contradictions + unsearched + bursts > 0}
  <ul aria-label="Before you export">
    {#if contradictions > 0}
      <li>
        <a href="#{session.path('review')}">{count(contradictions, 'contradiction')}</a> may join animals that are not one.
      </li>
    {/if}
    {#if unsearched > 0}<li>
        Still to be <a href="#{session.path('match')}">matched</a>: {count(unsearched, 'photo')}.
      </li>{/if}
    {#if bursts > 0}
      <li>
        Still to be confirmed: {count(bursts, 'pair')} of
        <a href="#{session.path('review', 'bursts')}">copies and bursts</a>.
      </li>
    {/if}
  </ul>
{/if}

<style>
  ul {
    margin: 0;
    padding: 10px 14px 10px 32px;
    border-radius: var(--radius);
    background: var(--danger-soft);
  }
</style>
