import Papa from 'papaparse';
import { toyFiles, toyProject } from './toy-project.ts';

export const rowsOf = async (blob, options) =>
  Papa.parse(await blob.text(), { header: true, skipEmptyLines: true, dynamicTyping: true, ...options }).data;

export const countsOf = async (toy) => rowsOf(await toy.exportCounts());

/** A project with an object for each row, whose cells are parted by semicolons. */
export async function projectOf(header, rows, others = {}) {
  const table = [`path;${header}`, ...rows.map((row, i) => `kind0/${i}.gif;${row}`)].join('\n');
  return (await toyProject()).drop({ ...toyFiles([rows.length]), ...others, 'objects.csv': table });
}

/** Each net haul's objects stand for 1 or 4 in a cubic metre. */
export function cruise() {
  const header =
    'sample_id;sample_cruise;object_date;object_lat;object_lon;object_depth_min;object_depth_max;sample_tot_vol;acq_sub_part;acq_pixel;object_major;object_minor;label;seen';
  const shallow = 'A;May;20240501;60;-4.5;0;50;8;8;0.1;20;10';
  const deep = 'B\t2;June;20240601;61;-4.5;50;200;2;8;0.1;40;10';
  const unplaced = 'C;June;20240601;;;50;200;4;4;0.1;20;10';
  return projectOf(header, [
    ...Array(3).fill(`${shallow};Copepoda/Oncaeidae;true`),
    `${shallow};Copepoda/Oncaeidae;false`,
    `${shallow};Copepoda/Cyclopoida;true`,
    `${shallow};detritus;true`,
    `${deep};Copepoda/Oncaeidae;true`,
    `${deep};fish_egg;true`,
    `${deep};Actinopterygii;true`,
    `${deep};;false`,
    `${unplaced};Copepoda/Oncaeidae;true`,
  ]);
}

/** As Match taxa gives it, with the asked name repeated first. */
export const WORMS_ANSWER = [
  'ScientificName,AphiaID,Match type,LSID,Taxon status,ScientificName,AphiaID_accepted,ScientificName_accepted,Kingdom,Phylum,Class,Order,Family',
  'Oncaeidae,128586,exact,urn:lsid:marinespecies.org:taxname:128586,accepted,Oncaeidae,128586,Oncaeidae,Animalia,Arthropoda,Copepoda,Cyclopoida,Oncaeidae',
  'Cyclopoida,1101,exact,urn:lsid:marinespecies.org:taxname:1101,accepted,Cyclopoida,1101,Cyclopoida,Animalia,Arthropoda,Copepoda,Cyclopoida,',
  'Actinopterygii,10194,exact,urn:lsid:marinespecies.org:taxname:10194,accepted,Actinopterygii,10194,Actinopterygii,Animalia,Chordata,,,',
  'Detritus,1,near_2,urn:lsid:marinespecies.org:taxname:1,accepted,Detrites,1,Detrites,Animalia,,,,',
  'Fish egg,,,,,,,,,,,,',
].join('\n');
