<script lang="ts" generics="Field extends string">
  interface Props {
    labels: Partial<Record<Field, string>>;
    /** Shown in a field while it is empty. */
    defaults?: Record<Field, number>;
    /** Holds only the fields that were filled in. */
    typed: Partial<Record<Field, number>>;
  }

  let { labels, defaults, typed = $bindable() }: Props = $props();

  function set(field: Field, value: number | null | undefined) {
    const changed = { ...typed };
    delete changed[field];
    if (typeof value === 'number') changed[field] = value;
    typed = changed;
  }
</script>

<div>
  {#each Object.keys(labels) as Field[] as field (field)}
    <label class="field">
      {labels[field]}
      <input
        type="number"
        min="0"
        step="any"
        placeholder={String(defaults?.[field] ?? '')}
        bind:value={() => typed[field], (value) => set(field, value)}
      />
    </label>
  {/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(200px, 1fr));
    gap: 12px;
    margin: 12px 0;
  }
</style>
