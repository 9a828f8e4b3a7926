<script lang="ts">
  import Download from '../../components/Download.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import TeamPanel from '../../core/TeamPanel.svelte';

  const session = getSession<'match'>();
  let packs = $state(2);
  let pairs = $state(50);
</script>

<TeamPanel subject="pair" ondisputes={() => session.go('review')}>
  <p>
    Deal the best open pairs into work packs. A volunteer drops theirs on Baleen’s first screen, online or not, and
    sends back a small file. A pack holds only crops, with no names, dates or positions.
  </p>
  <div class="row">
    <label><input type="number" min="1" max="50" bind:value={packs} /> packs of</label>
    <label><input type="number" min="1" max="150" bind:value={pairs} /> pairs</label>
    <Download name="work packs.zip" make={() => session.commands.dealPacks(packs, pairs)}>Download the packs</Download>
  </div>
  <p class="muted">
    Each also gets a fifth of another pack’s pairs, and up to six that you have judged, to show how well people agree.
  </p>
</TeamPanel>

<style>
  input {
    width: 5em;
  }
</style>
