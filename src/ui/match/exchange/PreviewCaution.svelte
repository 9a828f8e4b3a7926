<script lang="ts">
  import { Query } from '../../core/query.svelte.ts';
  import { getSession } from '../../core/session.svelte.ts';
  import { count } from '../../core/wording.ts';

  const session = getSession<'match'>();
  const previews = new Query(session.commands.countPreviews, () => session.overview);
</script>

{#if previews.value}
  <strong role="status">
    {count(previews.value, 'large photo')} will go out at only 2,048 px. For full size, add the originals again under
    <a href="#{session.path('photos')}">Photos</a>, then download without reloading.
  </strong>
{/if}

<style>
  strong {
    display: block;
    font-weight: 600;
  }
</style>
