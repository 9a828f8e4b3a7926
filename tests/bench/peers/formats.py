"""Checks what `bench import` read against pyecotaxa and h5py: formats.py INPUT BENCH_OUT [ENCODING]"""
import csv
import io
import sys
import zipfile
from pathlib import Path

import h5py
from pyecotaxa.archive import read_tsv


def members(name, data):
    if not name.endswith(".zip"):
        yield name, data
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for inner in archive.namelist():
            yield from members(inner, archive.read(inner))


def objects(source, encoding):
    for path in [source] if source.is_file() else sorted(filter(Path.is_file, source.rglob("*"))):
        for name, data in members(path.name, path.read_bytes()):
            if name.endswith(".tsv"):
                # pyecotaxa refuses decimal commas and gaps in number columns, and looks at the header as UTF-8.
                wanted = {"object_id": str, "object_annotation_category": str}
                table = read_tsv(io.BytesIO(data.decode(encoding).encode()), usecols=wanted.__contains__, dtype=wanted)
                yield from zip(table["object_id"], table.get("object_annotation_category", [""] * len(table)))
            elif name.endswith(".h5"):
                yield from ((str(i, "utf-8") if isinstance(i, bytes) else str(i), None) for i in h5py.File(io.BytesIO(data))["object_id"][:])


theirs = dict(objects(Path(sys.argv[1]), sys.argv[3] if len(sys.argv) > 3 else "latin-1"))
with open(Path(sys.argv[2], "objects.csv"), encoding="utf-8") as file:
    ours = [(row["object_id"], row["label"]) for row in csv.DictReader(file)]
wrong = [i for i, label in ours if i not in theirs or theirs[i] not in (None, label)]
print(f"{len(ours)} objects, {len(theirs)} for the peer, {len(wrong)} differ", *wrong[:3])
sys.exit(len(wrong) > 0 or len(ours) != len(theirs))
