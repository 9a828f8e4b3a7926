<script lang="ts">
  import Router from 'svelte-spa-router';
  import { wrap } from 'svelte-spa-router/wrap';
  import Home from '../library/Home.svelte';
  import Message from './Message.svelte';
  import UpdateBanner from '../library/UpdateBanner.svelte';

  const routes = {
    '/project/:id/:step?/:item?': wrap({ asyncComponent: () => import('./ProjectRoute.svelte') }),
    '/device': wrap({ asyncComponent: () => import('../library/DeviceScreen.svelte') }),
    '*': Home,
  };
</script>

<UpdateBanner />
<Router {routes} />
<Message />
