<script lang="ts">
  import type { Training } from '../../../project/sort/features/heads.ts';
  import Button from '../../components/Button.svelte';
  import Download from '../../components/Download.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Panel from '../../components/Panel.svelte';
  import { getSession } from '../../core/session.svelte.ts';
  import { count, LEARNED } from '../../core/wording.ts';
  import RecipeChoice from './RecipeChoice.svelte';
  import SourcesDialog from './SourcesDialog.svelte';
  import TrainingChoices from './TrainingChoices.svelte';

  const session = getSession<'sort'>();
  const { settings, head, jobs, learningProblem } = $derived(session.overview);

  let inspecting = $state(false);
  let training = $state<Training>({ learned: 'unsupervised', projection: 'pca' });
</script>

<Panel title="Features" wide>
  <p>Features are the numbers that stand for an image. Better ones sort further. Changing them keeps every decision.</p>

  <h2>Model</h2>
  <div class="row">
    <RecipeChoice />
    <FileButton name="model" accept=".onnx" onfile={(file) => (session.offered = file)}>
      Add your own ONNX model…
    </FileButton>
    <Button onclick={() => (inspecting = true)}>Scale bars and dark fields…</Button>
  </div>
  <p class="muted">The menu gives each model’s time on this device. DINOv2 is an 88 MB download the first time.</p>

  <h2>Learning while you work</h2>
  <label>
    <input
      type="checkbox"
      checked={settings.clickLearning !== false}
      onchange={({ currentTarget: { checked } }) =>
        session.run((commands) => commands.configure({ clickLearning: checked }))}
    />
    Learn from my clicks, to rank images, suggest names and propose the next step
  </label>
  {#if learningProblem}<p role="alert">The last training failed, so growing goes by distance. {learningProblem}</p>{/if}

  <h2>A trained head</h2>
  {#if head}
    <p>In use: {LEARNED[head.learned]}, trained on {count(head.images, 'image')}.</p>
    <div class="row">
      <Download name="head.baleen-head" make={session.commands.exportHead}>Save it as a file</Download>
      <Button onclick={() => session.run((commands) => commands.dropHead())}>Stop using it</Button>
    </div>
  {:else}
    <p class="muted">A head is a small network on top of the model that fits the features to your collection.</p>
  {/if}
  <TrainingChoices bind:training />
  <div class="row">
    <Button
      look="primary"
      disabled={jobs.some(({ kind, state }) => kind === 'train' && state !== 'failed')}
      onclick={() => session.run((commands) => commands.trainHead({ ...training }))}
    >
      Train a head
    </Button>
    <FileButton name="head" accept=".baleen-head" onfile={(file) => (session.offered = file)}>
      Use a saved head…
    </FileButton>
  </div>

  <h2>The whole network</h2>
  <p class="muted">
    Training all of the model takes far longer than a head, and with thousands of labels it does better.
  </p>
  <div class="row">
    <Button onclick={() => session.go('images', 'network')}>Train the whole network…</Button>
    <span class="grow"></span>
    <a href="#{session.path('images')}">Back to the images</a>
  </div>
</Panel>
{#if inspecting}<SourcesDialog onclose={() => (inspecting = false)} />{/if}

<style>
  h2 {
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
</style>
