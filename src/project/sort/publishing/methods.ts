import { flatRollup } from 'd3-array';
import { uniq } from 'es-toolkit';
import { isTrained, nameOf, recipeOf } from '../../../embedding/recipes.ts';
import { standingReader } from '../../../sorting/record/standing.ts';
import { counted, Credits, listed, share, SOFTWARE } from '../../core/methods.ts';
import { countColumns } from '../counts/measures.ts';
import { takeCensus, type Census, type Weighing } from '../counts/weighing.ts';
import { CLASSIFIER } from '../exchange/prediction-columns.ts';
import { auditReport } from '../labels/audit-report.ts';
import type { Sort } from '../parts.ts';

export type MethodParts = Weighing & Sort<'features'>;

const DECIDERS = {
  person: 'by the analyst',
  colleague: 'by colleagues',
  file: 'from imported tables',
  folder: 'from folder names',
  [CLASSIFIER]: 'by a classifier',
};

/** How many objects have their label from whom, and how many of those are validated. */
function decidersOf({ journal: { state }, settings }: Sort<'journal' | 'settings'>, { images }: Census) {
  const standingOf = standingReader(state);
  const authorOf = (image: number) => {
    const { prediction } = standingOf(image);
    return prediction ? ({ by: CLASSIFIER, source: prediction.source } as const) : state.assignments.of(image)!;
  };
  const labelled = images.filter((image) => standingOf(image).bearer);
  const tally = (own: number[]) => ({
    objects: own.length,
    validated: own.filter((image) => standingOf(image).status === 'validated').length,
  });
  return flatRollup(
    labelled,
    tally,
    (image) => authorOf(image).by,
    (image) => authorOf(image).source,
  ).map(([by, source, counts]) => ({ by, name: by === 'person' ? settings.current.person : source, ...counts }));
}

function featuresSentence({ features }: Sort<'features'>, credits: Credits): string {
  const { recipe, space } = features;
  const networks = recipeOf(recipe).looks.map(({ network }) => {
    if (network !== 'own') return credits.network(network.startsWith('resnet') ? 'resnet' : 'dinov2');
    return 'a network of the analyst’s';
  });
  if (typeof recipe !== 'string')
    credits.models.push({ name: isTrained(recipe) ? 'Trained network' : recipe.name, hash: recipe.hash });
  if (space.head) credits.models.push({ name: 'Head', hash: space.head.id });
  const how = { supervised: 'with labels', unsupervised: 'without labels' };
  const trained = isTrained(recipe)
    ? `, trained further ${how[recipe.learned]} on ${counted(recipe.images, 'image')}`
    : '';
  const head = space.head ? `, with a head trained ${how[space.head.learned]}` : '';
  return networks.length > 0
    ? `Images were described by ${listed(networks)}${trained}${head}.`
    : 'Images were described by imported features.';
}

function countsSentences({ strata, examples, biovolumes, weights }: Census, credits: Credits): string[] {
  if (!weights.some(Number.isFinite)) return [];
  const bins = strata.some(({ isBin }) => isBin) ? ' in each depth bin' : '';
  const shapes = {
    axes: 'a spheroid with its major and minor axes',
    area: 'the sphere with its area',
    'outline area': 'the sphere with the area of its outline',
    'given volume': 'that of the imported table',
  };
  const shapeOf = ({ size }: Census['examples'][number]) =>
    size === 'outline volume'
      ? `a spheroid or distance map ${credits.cite('biovolume')} of its thresholded outline`
      : size && shapes[size];
  const sized = biovolumes.some(Number.isFinite) ? uniq(examples.flatMap((example) => shapeOf(example) ?? [])) : [];
  return [
    `Concentrations are counts divided by the volume sampled${bins} and the share of it that was imaged, with 95% Poisson intervals ${credits.cite('intervals')}.`,
    ...(sized.length > 0 ? [`An object’s biovolume is ${sized.join(', or ')}.`] : []),
  ];
}

/** It names only what was used. A project that was labelled from tables alone credits no network. */
export async function methodsRecord(parts: MethodParts) {
  const { state } = parts.journal;
  const { dimensions, algorithm, seed, clickLearning } = parts.settings.current;
  const census = await takeCensus(parts);
  const credits = new Credits();
  const deciders = decidersOf(parts, census);
  const total = (own: typeof deciders, field: 'objects' | 'validated' = 'objects') =>
    own.reduce((sum, decider) => sum + decider[field], 0);
  const [objects, labelled, validated] = [census.images.length, total(deciders), total(deciders, 'validated')];
  const samples = new Set(census.strata.map(({ sample }) => sample)).size;
  const instruments = census.examples.flatMap(({ instrument }) => instrument ?? []);
  const { overall, tallies, labels } = auditReport(parts);
  const checked = tallies.validated.checked + tallies.predicted.checked;
  const sources = Object.entries(DECIDERS).flatMap(([by, words]) => {
    const own = total(deciders.filter((decider) => decider.by === by));
    return own > 0 ? `${own.toLocaleString('en')} ${words}` : [];
  });
  const usedFeatures =
    state.clusterings > 0 ||
    state.predicted.groups.length > 0 ||
    parts.journal.history.standing().some(({ verb }) => verb === 'grow');

  const record = credits.record([
    `${counted(objects, `${instruments.length > 0 ? `${listed(instruments)} ` : ''}image`)} from ${counted(samples, 'sample')} were processed in ${SOFTWARE}.`,
    usedFeatures && featuresSentence(parts, credits),
    state.clusterings > 0 &&
      `Clusters of similar images were validated, grown and named in ${counted(state.clusterings, 'round')}, following MorphoCluster ${credits.cite('morphocluster')}.`,
    labelled > 0 &&
      `Of the images, ${labelled.toLocaleString('en')} (${share(labelled / objects)}) were labelled: ${listed(sources)}.`,
    labelled > 0 && `Of those labels, ${share(validated / labelled)} were validated by a person.`,
    overall &&
      `In an audit of ${counted(checked, 'random image')}, the labels were estimated to be ${share(overall.value)} right (95% interval ${share(overall.low)} to ${share(overall.high)}).`,
    ...countsSentences(census, credits),
  ]);
  return {
    ...record,
    objects: { all: objects, labelled, validated, samples },
    deciders,
    settings: {
      features: nameOf(parts.features.recipe),
      dimensions,
      clusterer: algorithm ?? 'default',
      seed,
      learnsFromClicks: clickLearning !== false,
      rounds: state.clusterings,
      clicks: state.clicks,
      counts: await countColumns(parts),
    },
    formulas: census.examples,
    audit: overall ? { checked, precision: overall, labels } : null,
  };
}
