<script lang="ts">
  import { getSession } from '../../core/session.svelte.ts';
  import TeamPanel from '../../core/TeamPanel.svelte';

  const session = getSession<'sort'>();
</script>

<TeamPanel subject="image" ondisputes={() => session.go('team', 'disputes')}>
  <p>
    Several people can sort the same images, each in a project of their own, and merge their labels here. Images are
    known by their id or their content, so names and folders need not agree.
  </p>
</TeamPanel>
