<script lang="ts">
  import type { ProjectCard } from '../../project/library/project-list.ts';
  import Button from '../components/Button.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { lastBackup } from '../core/wording.ts';
  import BackupButtons from './BackupButtons.svelte';

  let { card, ondelete, onclose }: { card: ProjectCard; ondelete: () => void; onclose: () => void } = $props();
  let saved = $state(false);
</script>

<Dialog title="Delete “{card.name}”?" {onclose}>
  <p>Every decision in it will be gone for good. Your original files are not touched.</p>
  {#if !card.problem}
    <p><strong>{saved ? 'Let the download finish before you delete it' : lastBackup(card.backup)}.</strong></p>
    <BackupButtons id={card.id} name={card.name} onsaved={() => (saved = true)} />
  {/if}
  {#snippet actions()}
    <Button onclick={onclose}>Keep it</Button>
    <Button look="danger" onclick={ondelete}>Delete project</Button>
  {/snippet}
</Dialog>
