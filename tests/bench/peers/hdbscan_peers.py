"""The Python HDBSCANs beside a `bench cluster` result: hdbscan_peers.py VECTORS.npy DIR sklearn|hdbscan."""
import json
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

vectors, folder = np.load(sys.argv[1]), Path(sys.argv[2])
ours = json.loads((folder / "result.json").read_text())
size, samples = ours["settings"]["minClusterSize"], ours["settings"]["minSamples"]

if sys.argv[3] == "sklearn":
    from sklearn.cluster import HDBSCAN

    peer = HDBSCAN(min_cluster_size=size, min_samples=samples, cluster_selection_method="leaf", copy=True, n_jobs=-1)
else:
    from hdbscan import HDBSCAN

    # This package does not count the point itself.
    peer = HDBSCAN(min_cluster_size=size, min_samples=samples - 1, cluster_selection_method="leaf", core_dist_n_jobs=-1)

start = time.perf_counter()
labels = peer.fit_predict(vectors)
seconds = time.perf_counter() - start
print(json.dumps({
    "seconds": round(ours["seconds"], 2),
    "peerSeconds": round(seconds, 2),
    "adjustedRand": round(adjusted_rand_score(labels, np.load(folder / "labels.npy")), 4),
}))
