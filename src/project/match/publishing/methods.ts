import { countBy } from 'es-toolkit';
import type { Verdict } from '../../../matching/decisions.ts';
import { findsAnimals, METHODS, usesEdges } from '../../../matching/methods.ts';
import { counted, Credits, share, SOFTWARE } from '../../core/methods.ts';
import { cardMaker, type CardParts } from '../catalogue/cards.ts';
import type { Match } from '../parts.ts';
import { descriptorFor } from '../search/passes.ts';

export type MethodParts = CardParts & Match<'finder'>;

function matchingSentence({ settings }: Match<'settings'>, credits: Credits): string {
  const { options } = settings.current;
  const descriptor = descriptorFor(settings.current, options);
  if (descriptor) credits.models.push({ name: 'Learned descriptor', hash: descriptor.hash });
  const sift = () => `SIFT features ${credits.cite('sift')}`;
  const features = {
    default: () =>
      descriptor
        ? `local features with a descriptor learned from ${counted(descriptor.pairs, 'pair')} of photos`
        : sift(),
    siftgeo: sift,
    expansion: () => `${sift()} with query expansion`,
    cnn: () => `the maps of ${credits.network('resnet')}`,
    fisher: () => `Fisher vectors of ${sift()}`,
  }[options.method]();
  const geometry = options.method === 'fisher' ? '' : ' and their spatial agreement';
  const edges = usesEdges(options) ? ', and by the shape of the trailing edge' : '';
  return `Pairs of photos were ranked by ${features}${geometry} ${credits.cite('whales')}${edges}.`;
}

export async function methodsRecord(parts: MethodParts) {
  const { images, journal, settings, identities, rankings } = parts;
  const { options, person, seed } = settings.current;
  const credits = new Credits();
  const crops = parts.crops.list();
  const statuses = countBy(crops.map(await cardMaker(parts)), ({ status }) => status);
  const identified = crops.filter(({ id }) => identities.graph.individualOf(id)).length;
  const individuals = identities.graph.individuals.length;
  const verdicts = [...journal.state.verdicts.values()];
  const given = (kind: Verdict) => verdicts.filter(({ verdict }) => verdict === kind).length;
  const kinds = { same: given('same'), different: given('different'), unsure: given('unsure') };
  const byVolunteers = verdicts.filter(({ by }) => by).length;
  const contradictions = identities.graph.conflicts.length;
  const isSearched = await rankings.hasSearched(options);
  const wasFound = findsAnimals(options) && crops.some(({ mask }) => mask);

  const record = credits.record([
    `${counted(images.count, 'photo')} were processed in ${SOFTWARE}.`,
    wasFound && `Animals were found in them with ${credits.network('dinov2')}.`,
    isSearched && matchingSentence(parts, credits),
    verdicts.length > 0 &&
      `People judged ${counted(verdicts.length, 'pair')}${byVolunteers > 0 ? `, ${byVolunteers.toLocaleString('en')} of them through volunteers` : ''}: ${kinds.same} as one animal, ${kinds.different} as two and ${kinds.unsure} as unclear.`,
    individuals > 0 &&
      `The catalogue has ${counted(individuals, 'individual')}, which account for ${share(identified / crops.length)} of the animals photographed. No match was accepted without a person or an imported catalogue.`,
    contradictions > 0 && `${counted(contradictions, 'contradiction')} between verdicts remained.`,
  ]);
  return {
    ...record,
    photos: images.count,
    crops: { all: crops.length, identified, byStatus: statuses },
    individuals,
    verdicts: { ...kinds, contradictions },
    deciders: countBy(verdicts, ({ by }) => by ?? (person || 'curator')),
    settings: { ...METHODS[options.method].defaultTuning(crops.length), ...options, seed },
  };
}
