<script lang="ts">
  import Download from '../components/Download.svelte';
  import { getSession } from './session.svelte.ts';

  let { main = false }: { main?: boolean } = $props();
  const session = getSession();
  let person = $state(session.overview.settings.person ?? '');
</script>

<div class="row">
  <input aria-label="Your name" placeholder="Your name" autocomplete="name" maxlength="200" bind:value={person} />
  <Download
    name="{person.replaceAll('.', '')}.baleen-verdicts"
    {main}
    make={() => session.commands.exportAnswers(person)}
  >
    Download my {session.overview.settings.kind === 'sort' ? 'labels' : 'answers'}
  </Download>
</div>
