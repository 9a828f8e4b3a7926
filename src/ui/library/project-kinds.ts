export const JOBS = [
  {
    kind: 'sort',
    key: 'S',
    title: 'Sort images into groups',
    about: 'For thousands of plankton or other images. Baleen finds the groups; you check, grow and name them.',
    sample: 'drawn plankton',
  },
  {
    kind: 'match',
    key: 'M',
    title: 'Find the same animal',
    about: 'For photos of whale flukes or other patterned animals. Baleen ranks the likely pairs; you confirm them.',
    sample: 'drawn flukes',
  },
] as const;
