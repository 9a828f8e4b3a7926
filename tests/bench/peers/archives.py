"""Checks Darwin Core Archives with python-dwca-reader and pyobistools, and a cruise's sums against its counts file.

    BALEEN_ARCHIVES=DIR npx vitest run -c tests/vitest.config.ts --project unit archives
    python tests/bench/peers/archives.py DIR/match.zip DIR/sort.zip --counts DIR/counts.csv
"""
import argparse

import numpy as np
import pandas as pd
from dwca.read import DwCAReader
from pyobistools.validation.check_eventids import check_extension_eventids
from pyobistools.validation.check_fields import check_fields
from pyobistools.validation.check_measurementids import check_measurementids

KINDS = {
    "event.txt": "event_core",
    "occurrence.txt": "occurrence_extension",
    "extendedmeasurementorfact.txt": "extended_measurement_or_fact_extension",
}
COLUMNS = {"Count": "count", "Abundance": "concentration_per_m3", "Biovolume": "biovolume_mm3_per_m3"}


def check(path, counts):
    with DwCAReader(path) as archive:
        assert archive.metadata.find("dataset/title").text
        assert not any(archive.orphaned_extension_rows().values())
        names = [archive.core_file_location] + [file.file_descriptor.file_location for file in archive.extension_files]
        tables = {name: archive.pd_read(name) for name in names}
    events = tables["event.txt"]
    for name, table in tables.items():
        faults = [check_fields(table, "error", KINDS[name]), check_measurementids(table)]
        if table is not events:
            faults.append(check_extension_eventids(events.copy(), table.copy()))
        assert all(len(found) == 0 for found in faults), faults
        print(f"{path} {name}: {len(table)} rows, no faults")
    assert events.eventID.is_unique and tables["occurrence.txt"].occurrenceID.is_unique

    measurements = tables.get("extendedmeasurementorfact.txt")
    if measurements is None or counts is None:
        return
    isLiving = counts.get("living", pd.Series(True, counts.index)).ne(False)
    published = counts[counts.aphia_id.notna() & counts.date.notna() & counts.latitude.notna() & isLiving]
    for kind, column in COLUMNS.items():
        total = measurements[measurements.measurementType == kind].measurementValue.sum()
        assert np.isclose(total, published[column].sum() if column in published else 0, rtol=1e-5), kind
        print(f"{kind}: {total:g} in both")


parser = argparse.ArgumentParser()
parser.add_argument("archives", nargs="+")
parser.add_argument("--counts")
arguments = parser.parse_args()
for path in arguments.archives:
    check(path, pd.read_csv(arguments.counts) if arguments.counts else None)
