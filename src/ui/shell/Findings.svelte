<script lang="ts">
  import type { Survey } from '../../project/import/survey.ts';
  import { count, number } from '../wording.ts';

  let { found, encoding = $bindable() }: { found?: Survey; encoding?: string } = $props();

  const lines = $derived(
    found
      ? [
          found.images &&
            count(found.images, 'image') + (found.bins ? `, with those of ${count(found.bins, 'IFCB bin')}` : ''),
          found.ecotaxa && count(found.ecotaxa, 'EcoTaxa table'),
          found.tables && count(found.tables, found.ecotaxa ? 'other table' : 'table'),
          found.features && `${count(found.features, 'set')} of features, to use in place of embedding`,
          found.trees && count(found.trees, 'MorphoCluster tree'),
          found.raw && `${count(found.raw, 'camera RAW file')}, which Baleen cannot read: export them as JPEG or TIFF`,
          found.others && `${number(found.others)} more, to be skipped unless they turn out to be images`,
        ].filter(Boolean)
      : ['Looking through the files…'],
  );

  /** Only the words with letters past ASCII can show whether the choice is right. */
  const preview = $derived.by(() => {
    const words = new TextDecoder(encoding).decode(found?.notUtf8?.bytes).split(/[\t\r\n,;|]/);
    const telling = words.filter((word) => /[^ -~]/.test(word));
    return [...new Set(telling.length > 0 ? telling : words)]
      .slice(0, 6)
      .map((word) => word.slice(0, 40))
      .join(' · ');
  });
</script>

<div class="stack" role="status">
  <ul>
    {#each lines as line (line)}<li>{line}</li>{:else}<li>No files that Baleen can use</li>{/each}
  </ul>
  {#if found && found.ecotaxa + found.tables > 0}
    <label class="field">
      {#if found.notUtf8}
        <strong>“{found.notUtf8.path}” is not UTF-8. Which encoding do the tables have?</strong>
      {:else}Encoding of the tables{/if}
      <select bind:value={encoding}>
        <option value={undefined}>UTF-8</option>
        <option value="windows-1252">Latin-1 or Western Windows</option>
        <option value="utf-16le">UTF-16 (Excel’s “Unicode text”)</option>
        <option value="macintosh">Western Mac</option>
        <option value="windows-1250">Central European Windows</option>
        <option value="shift_jis">Japanese (Shift JIS)</option>
      </select>
    </label>
    {#if preview}<p>It then reads: <samp>{preview}</samp></p>{/if}
  {/if}
</div>

<style>
  div {
    gap: 8px;
    padding: 10px 14px;
    border-radius: var(--radius);
    background: var(--sunken);
    overflow-wrap: anywhere;
  }
  ul {
    margin: 0;
    padding-left: 18px;
  }
</style>
