"""The Python HDBSCANs beside a `bench cluster` result: hdbscan_peers.py VECTORS.npy DIR [sklearn|hdbscan|fast_hdbscan...]."""
import json
import sys
import time
from pathlib import Path

import fast_hdbscan
import hdbscan
import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

vectors, folder = np.load(sys.argv[1]), Path(sys.argv[2])
settings = json.loads((folder / "result.json").read_text())["settings"]
shared = {"min_cluster_size": settings["minClusterSize"], "cluster_selection_method": "leaf"}
# Only scikit-learn counts the point itself.
samples = settings["minSamples"]
PEERS = {
    "sklearn": lambda: HDBSCAN(min_samples=samples, copy=True, n_jobs=-1, **shared),
    "hdbscan": lambda: hdbscan.HDBSCAN(min_samples=samples - 1, core_dist_n_jobs=-1, **shared),
    "fast_hdbscan": lambda: fast_hdbscan.HDBSCAN(min_samples=samples - 1, **shared),
}

results = {}
for name in sys.argv[3:] or ["hdbscan", "fast_hdbscan"]:
    if name == "fast_hdbscan":
        PEERS[name]().fit(vectors[:20_000])  # Compiling is not clustering.
    start = time.perf_counter()
    labels = PEERS[name]().fit_predict(vectors)
    seconds = time.perf_counter() - start
    results[name] = {"seconds": seconds, "adjustedRand": adjusted_rand_score(labels, np.load(folder / "labels.npy"))}
print(json.dumps(results))
