<script lang="ts">
  import Router from 'svelte-spa-router';
  import { wrap } from 'svelte-spa-router/wrap';
  import Home from './Home.svelte';
  import Message from './Message.svelte';
  import UpdateBanner from './UpdateBanner.svelte';

  const routes = {
    '/project/:id/:step?/:item?': wrap({ asyncComponent: () => import('./ProjectRoute.svelte') }),
    '/device': wrap({ asyncComponent: () => import('./DeviceScreen.svelte') }),
    '*': Home,
  };
</script>

<UpdateBanner />
<Router {routes} />
<Message />
