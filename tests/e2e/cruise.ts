import { range } from 'd3-array';
import { seededRandom } from '../../src/math/random.ts';

/** A ZooScan's table for some drawn images: four stations on their own days, with nets at three depths. */
export function cruiseTable(paths, labelOf) {
  const random = seededRandom(1);
  const header =
    'object_id img_file_name sample_id sample_cruise object_date object_lat object_lon object_depth_min object_depth_max sample_tot_vol acq_sub_part process_particle_pixel_size_mm object_major object_minor object_annotation_category object_annotation_status object_annotation_hierarchy';
  const rows = range(paths.length).map((i) => {
    const lineage = labelOf(paths[i]);
    const station = Math.floor(4 * random());
    const net = Math.floor(3 * random() ** (1 + (lineage.length % 3) / 2));
    const major = 40 / (0.1 + random());
    const place = [`2026050${2 + 2 * station}`, 43 + station / 10, 7.5, [0, 50, 100][net], [50, 100, 200][net]];
    const sizes = [20 + 10 * net, 16, 0.0106, major.toFixed(1), (major / 2.5).toFixed(1)];
    return [
      `o${i}`,
      paths[i],
      `st${station + 1}_net${net + 1}`,
      'Drawn cruise',
      ...place,
      ...sizes,
      lineage.split('>').at(-1),
      'validated',
      lineage,
    ];
  });
  return [header.split(' '), ...rows].map((row) => row.join('\t')).join('\n');
}
