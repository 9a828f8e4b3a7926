"""scikit-learn beside a `bench cluster` result: kmeans.py VECTORS.npy DIR. Needs numpy and scikit-learn."""
import json
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

vectors, folder = np.load(sys.argv[1]), Path(sys.argv[2])
ours = json.loads((folder / "result.json").read_text())


def inertia(labels):
    groups = (vectors[labels == label].astype("d") for label in np.unique(labels))
    return sum(((group - group.mean(0)) ** 2).sum() for group in groups)


peer = KMeans(ours["settings"]["k"], n_init=1, max_iter=ours["settings"]["iterations"], tol=0, random_state=0)
start = time.perf_counter()
peer.fit(vectors)
seconds = time.perf_counter() - start
print(json.dumps({
    "seconds": round(ours["seconds"], 3),
    "peerSeconds": round(seconds, 3),
    "inertiaRatio": round(inertia(np.load(folder / "labels.npy")) / inertia(peer.labels_), 4),
}))
