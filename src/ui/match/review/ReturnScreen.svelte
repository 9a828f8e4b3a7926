<script lang="ts">
  import Panel from '../../components/Panel.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import SendAnswers from '../../core/SendAnswers.svelte';
  import { count } from '../../core/wording.ts';

  const session = getSession<'match'>();
  const { verdicts, toAnswer } = $derived(session.overview);
</script>

<Panel title={toAnswer > 0 ? 'Send back what you have so far' : 'That was the last pair. Thank you!'}>
  <p>
    You have answered {count(verdicts, 'pair')}{#if toAnswer > 0}, with <a href="#{session.path('review')}">
        {toAnswer} to go
      </a>{/if}. Download your answers, and send that small file to whoever gave you the pack.
  </p>
  <SendAnswers main />
</Panel>
