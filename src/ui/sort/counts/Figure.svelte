<script lang="ts">
  import type { Snippet } from 'svelte';
  import Download from '../../components/Download.svelte';

  interface Props {
    title: string;
    /** What it is of. It is drawn too, so that a saved figure still says so. */
    scope: string;
    legend: { name: string; colour: string }[];
    /** Of the plot alone. */
    height: number;
    data: () => Promise<Blob>;
    /** Draws the plot at a width. Its colours are attributes, so that it looks the same outside this page. */
    children: Snippet<[width: number]>;
  }

  let { title, scope, legend, height, data, children }: Props = $props();
  const LINE = 18;
  const LETTER = 6.6;
  let width = $state(600);
  let svg: SVGSVGElement;

  const shortened = (text: string, room: number) =>
    text.length * LETTER > room ? `…${text.slice(1 - room / LETTER)}` : text;
  const entries = $derived.by(() => {
    let [x, line] = [0, 0];
    return legend.map(({ name, colour }) => {
      const text = shortened(name, width - 30);
      const length = 28 + LETTER * text.length;
      if (x > 0 && x + length > width) [x, line] = [0, line + 1];
      x += length;
      return { text, colour, x: x - length, y: height + LINE * (line + 1) };
    });
  });
  const whole = $derived((entries.at(-1)?.y ?? height) + LINE + 6);

  /** Dark on white, with the table of its data inside. */
  async function asFile(): Promise<Blob> {
    const copy = svg.cloneNode(true) as SVGSVGElement;
    copy.setAttribute('color', '#152226');
    copy.style.background = '#fff';
    const metadata = document.createElementNS(svg.namespaceURI, 'metadata');
    metadata.textContent = await (await data()).text();
    copy.prepend(metadata);
    return new Blob([new XMLSerializer().serializeToString(copy)], { type: 'image/svg+xml' });
  }
</script>

<section bind:clientWidth={width}>
  <header class="row">
    <h2 class="grow">{title}</h2>
    <Download name="{title.toLowerCase()}.svg" make={asFile}>Save as SVG</Download>
    <Download name="{title.toLowerCase()}.csv" make={data}>Data</Download>
  </header>
  <svg
    bind:this={svg}
    {width}
    height={whole}
    viewBox="0 0 {width} {whole}"
    role="img"
    aria-label={title}
    fill="currentColor"
    font-family="Inter, Arial, sans-serif"
    font-size="12"
  >
    {@render children(width)}
    {#each entries as { text, colour, x, y }, place (place)}
      <rect {x} y={y - 10} width="11" height="11" fill={colour} />
      <text x={x + 15} {y}>{text}</text>
    {/each}
    <text y={whole - 4} opacity="0.7" font-size="11">{scope}</text>
  </svg>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
</style>
