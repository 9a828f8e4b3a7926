<script lang="ts">
  let { path }: { path: string } = $props();
</script>

<!-- A label or file path on one line. Its end says the most, so it is the start that gives way. -->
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
