<script lang="ts">
  import type { ImportOptions } from '../../project/import/queue.ts';
  import type { Undecoded } from '../../project/import/undecoded.ts';

  interface Props {
    files: Undecoded[];
    encodings: ImportOptions;
    onchoose?: () => void;
  }

  let { files, encodings = $bindable(), onchoose }: Props = $props();
  /** The files that the person has chosen for one by one. The others of their kind follow the latest choice. */
  const chosen: string[] = [];
  /** Long lists of options are drawn only for the menu in use, since an export can hold thousands of tables. */
  const MOST_DRAWN_WHOLE = 20;
  let active = $state<string>();

  function choose(file: Undecoded, encoding?: string) {
    const followers = files.filter(({ key, kind }) => kind === file.kind && !chosen.includes(key));
    chosen.push(file.key);
    encodings = { ...encodings, ...Object.fromEntries([file, ...followers].map(({ key }) => [key, encoding])) };
    onchoose?.();
  }
</script>

<div class="stack">
  {#each files as file, index (file.key)}
    {const isWhole = $derived(index < MOST_DRAWN_WHOLE || active === file.key)}
    {const current = $derived(file.choices.find(({ encoding }) => encoding === encodings[file.key]))}
    <label class="field">
      <strong>
        {#if file.kind === 'names'}The names in “{file.path}” are not UTF-8. Which reads right?
        {:else}“{file.path}” is not UTF-8. Which reads right?{/if}
      </strong>
      <select
        value={encodings[file.key] ?? ''}
        onchange={({ currentTarget }) => choose(file, currentTarget.value || undefined)}
        onfocus={() => (active = file.key)}
      >
        <option value="">Choose, or leave {file.kind === 'names' ? 'those files' : 'it'} out</option>
        {#each file.choices.filter((choice) => isWhole || choice === current) as { encoding, name, preview } (encoding)}
          <option value={encoding}>{preview} ({name})</option>
        {/each}
      </select>
      {#if current}<span>It then reads: <samp>{current.preview}</samp></span>{/if}
    </label>
  {/each}
</div>

<style>
  div {
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }
  label {
    grid-template-columns: minmax(0, 1fr);
  }
</style>
