<script lang="ts">
  import type { Snippet } from 'svelte';
  import { download } from '../import/files.ts';
  import { getSession } from '../core/session.svelte.ts';
  import { today } from '../core/wording.ts';
  import Button from './Button.svelte';

  interface Props {
    /** Follows the project's name: `labels.csv` becomes `Haul 4 labels 2026-05-01.csv`. */
    name: string;
    make: () => Promise<Blob>;
    /** The screen's main action, which Enter takes. */
    main?: boolean;
    keys?: string[];
    disabled?: boolean;
    children: Snippet;
  }

  let { name, make, main = false, keys = main ? ['Enter'] : [], disabled = false, children }: Props = $props();
  const session = getSession();

  async function onclick() {
    const done = await session.run(() => make());
    if (done) download(done.result, `${session.overview.settings.name} ${name.replace('.', ` ${today()}.`)}`);
  }
</script>

<Button look={main ? 'primary' : undefined} {keys} disabled={disabled || session.busy} {onclick}>
  {@render children()}
</Button>
