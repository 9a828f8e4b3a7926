<script lang="ts">
  import Router from 'svelte-spa-router';
  import Home from './Home.svelte';
  import Message from './Message.svelte';
  import ProjectRoute from './ProjectRoute.svelte';
  import UpdateBanner from './UpdateBanner.svelte';

  const routes = { '/project/:id/:step?/:item?': ProjectRoute, '*': Home };
</script>

<UpdateBanner />
<Router {routes} />
<Message />
