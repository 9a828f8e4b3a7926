<script lang="ts">
  import { scaleBar } from './scale-bar.ts';

  let { millimetresPerPixel, room }: { millimetresPerPixel: number; room: number } = $props();
  const { millimetres, pixels } = $derived(scaleBar(millimetresPerPixel, room));
</script>

<div role="img" aria-label="Scale bar of {millimetres} mm">
  {millimetres} mm
  <span style:width="{pixels}px"></span>
</div>

<style>
  div {
    position: absolute;
    bottom: 18px;
    left: 12px;
    display: grid;
    justify-items: center;
    padding: 2px 8px 7px;
    border-radius: 6px;
    background: rgb(20 34 38 / 0.8);
    color: white;
    font-size: 0.85rem;
    pointer-events: none;
  }
  span {
    height: 3px;
    background: currentColor;
  }
</style>
