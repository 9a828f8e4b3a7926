"""scikit-learn and faiss beside a `bench cluster` result, on all points from random starts: kmeans.py VECTORS.npy DIR."""
import json
import sys
import time
from pathlib import Path

import faiss
import numpy as np
from sklearn.cluster import KMeans

vectors, folder = np.load(sys.argv[1]).astype("f"), Path(sys.argv[2])
settings = json.loads((folder / "result.json").read_text())["settings"]
k, iterations = settings["k"], settings["iterations"]


def inertia(labels):
    sums = np.stack([np.bincount(labels, column, k) for column in vectors.T])
    return (vectors.astype("d") ** 2).sum() - ((sums**2).sum(0) / np.maximum(1, np.bincount(labels, minlength=k))).sum()


def by_faiss():
    peer = faiss.Kmeans(vectors.shape[1], k, niter=iterations, max_points_per_centroid=len(vectors))
    peer.train(vectors)
    return peer.assign(vectors)[1]


def by_sklearn():
    return KMeans(k, init="random", n_init=1, max_iter=iterations, tol=0, random_state=0).fit(vectors).labels_


ours, results = np.load(folder / "labels.npy"), {}
for name, run in {"scikit-learn": by_sklearn, "faiss": by_faiss}.items():
    start = time.perf_counter()
    labels = run()
    results[name] = {"seconds": time.perf_counter() - start}
    if ours.min() >= 0:
        results[name]["inertiaRatio"] = inertia(ours) / inertia(labels)
print(json.dumps(results))
