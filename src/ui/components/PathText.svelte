<script lang="ts">
  let { path }: { path: string } = $props();
</script>

<!-- A label or file path on one line. If it is too long its start is cut off, since its end is the most specific. -->
<span class="clip" title={path}><bdi dir="ltr">{path}</bdi></span>

<style>
  span {
    display: block;
    min-width: 0;
    /* Right-to-left text overflows on the left. */
    direction: rtl;
    text-align: left;
  }
</style>
