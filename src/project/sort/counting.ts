import { median } from 'd3-array';
import { writeCsv } from '../../formats/csv.ts';
import { readNumbers } from '../../formats/numbers.ts';
import { biovolumeOf, Census } from '../../sorting/census.ts';
import type { CountColumns, Measure } from '../../storage/schema.ts';
import { objectId } from './objects.ts';
import type { SortProject } from './sort-project.ts';

const UNSORTED_LABEL = '(unsorted)';

/** What a value is multiplied by to give cubic metres or millimetres. */
const UNITS: Record<string, number> = { 'm³': 1, L: 1e-3, mL: 1e-6, mm: 1, µm: 1e-3 };

/** The usual columns of ZooScan, UVP, PlanktoScope and IFCB data, and their units. */
const USUAL: Record<Exclude<keyof CountColumns, 'sample'>, [column: string, unit: string][]> = {
  volume: [
    ['sample_tot_vol', 'm³'],
    ['sample_volume_ml', 'mL'],
  ],
  fraction: [['acq_sub_part', 'one in']],
  pixel: [
    ['process_particle_pixel_size_mm', 'mm'],
    ['process_pixel', 'mm'],
    ['acq_pixel', 'mm'],
  ],
  area: [
    ['object_area', ''],
    ['object_area_exc', ''],
  ],
  major: [['object_major', '']],
  minor: [['object_minor', '']],
};

/** The person's choice, or else the usual columns that the project has. */
export async function countColumns({ metadata, settings }: SortProject): Promise<CountColumns> {
  if (settings.countColumns) return settings.countColumns;
  const names = await metadata.names();
  const usual = (measure: keyof typeof USUAL): Measure => {
    const [column = '', unit = USUAL[measure][0][1]] = USUAL[measure].find(([name]) => names.includes(name)) ?? [];
    return { column, unit };
  };
  const [volume, fraction, pixel, area, major, minor] = (Object.keys(USUAL) as (keyof typeof USUAL)[]).map(usual);
  // Under one column name, some instruments give millimetres and others micrometres. No pixel is 0.3 mm.
  const sizes = pixel.column.endsWith('_mm') ? [] : [...(await metadata.column(pixel.column)).values()];
  if (median(readNumbers(sizes))! > 0.3) pixel.unit = 'µm';
  return {
    sample: ['sample_id', 'sample'].find((name) => names.includes(name)) ?? '',
    volume,
    fraction,
    pixel,
    area,
    major,
    minor,
  };
}

/** ZooProcess writes a row of nines for a value that is not known. */
const isUnknown = (value: number) => /^9{5,}$/.test(String(value));

async function takeCensus(project: SortProject): Promise<Census> {
  const { metadata, journal, images } = project;
  const columns = await countColumns(project);
  const files = await images.allFiles();
  async function values({ column, constant = NaN, unit }: Measure, absent = NaN): Promise<Float64Array> {
    if (!column && Number.isNaN(constant)) return new Float64Array(files.length).fill(absent);
    const cells = column ? await metadata.column(column) : undefined;
    const given = cells
      ? readNumbers(files.map((file) => cells.get(objectId(file))))
      : new Float64Array(files.length).fill(constant);
    return given.map((value) => (isUnknown(value) ? NaN : unit === 'one in' ? 1 / value : value * (UNITS[unit] ?? 1)));
  }
  const [volume, fraction, pixel] = [
    await values(columns.volume),
    await values(columns.fraction, 1),
    await values(columns.pixel),
  ];
  const [area, major, minor] = [await values(columns.area), await values(columns.major), await values(columns.minor)];
  const samples = columns.sample ? await metadata.column(columns.sample) : undefined;
  const titles: string[] = [];
  for (const cluster of journal.state.clusters.values()) titles[cluster.number] = journal.state.titleOf(cluster);

  const census = new Census();
  files.forEach((file, i) => {
    const owner = journal.state.owners[file.image];
    census.add({
      sample: samples?.get(objectId(file)) || file.source,
      label: titles[owner] ?? UNSORTED_LABEL,
      unseen: owner > 0 && !journal.state.seen[file.image],
      volume: volume[i],
      fraction: fraction[i],
      biovolume: biovolumeOf(pixel[i], area[i], major[i], minor[i]),
    });
  });
  return census;
}

const SHOWN_ROWS = 200;

export async function previewCounts(project: SortProject) {
  const census = await takeCensus(project);
  const rows = [...census.rows()];
  return { rows: rows.slice(0, SHOWN_ROWS), total: rows.length, spectrum: census.spectrum() };
}

export async function exportCounts(project: SortProject): Promise<Blob> {
  const rows = [...(await takeCensus(project)).rows()];
  const known = (value: number) => (Number.isFinite(value) ? Number(value.toPrecision(6)) : '');
  const measures = (['concentration', 'biovolume'] as const).filter((measure) =>
    rows.some((row) => Number.isFinite(row[measure])),
  );
  const names = { concentration: 'concentration_per_m3', biovolume: 'biovolume_mm3_per_m3' };
  return writeCsv(
    ['sample', 'label', 'count', 'share_unseen', ...measures.map((measure) => names[measure])],
    [
      rows.map((row) => [
        row.sample,
        row.label,
        row.count,
        known(row.unseen / row.count),
        ...measures.map((measure) => known(row[measure])),
      ]),
    ],
    'spreadsheet',
  );
}
