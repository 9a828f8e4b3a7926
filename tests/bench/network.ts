import { since } from './importing.ts';

const WATCHING_MS = 500;

/** Trains the whole network. Its rate is of the training alone, checks and checkpoints included. */
export async function trainNetwork(app, learned, { reduction, epochs }) {
  const choices = { learned, projection: reduction, epochs };
  const { seconds: forecastSeconds } = await app.call('forecastNetwork', choices);
  const start = Date.now();
  await app.call('trainNetwork', choices);
  let imagesPerSecond;
  const watching = setInterval(async () => {
    const job = (await app.call('overview')).jobs.find(({ kind }) => kind === 'network');
    if (job?.detail === '' && job.done > 0) imagesPerSecond = job.done / since(start);
  }, WATCHING_MS);
  await app.call('finished', 'network', 'embed').finally(() => clearInterval(watching));
  const { model, curves, result } = await app.call('networkReport');
  return { imagesPerSecond, forecastSeconds, epochs: model.epochs, curves, heldOutTest: result.test };
}
