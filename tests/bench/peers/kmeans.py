"""Each peer at its quickest setting that reaches the inertia of a `bench cluster` result: kmeans.py VECTORS.npy DIR."""
import itertools
import json
import sys
import time
from pathlib import Path

import faiss
import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans

vectors, folder = np.load(sys.argv[1]).astype("f"), Path(sys.argv[2])
k = json.loads((folder / "result.json").read_text())["settings"]["k"]
# Seeds alone move the inertia by about this much.
LEEWAY = 1.001


def inertia(labels):
    sums = np.stack([np.bincount(labels, column, k) for column in vectors.T])
    return (vectors.astype("d") ** 2).sum() - ((sums**2).sum(0) / np.maximum(1, np.bincount(labels, minlength=k))).sum()


def by_faiss(points_per_centroid, iterations):
    peer = faiss.Kmeans(vectors.shape[1], k, niter=iterations, max_points_per_centroid=points_per_centroid)
    peer.train(vectors)
    return peer.assign(vectors)[1]


def by_mini_batches(batch, init):
    return MiniBatchKMeans(k, init=init, n_init=1, batch_size=batch, random_state=0).fit(vectors).labels_


def by_lloyd(iterations):
    return KMeans(k, init="random", n_init=1, max_iter=iterations, tol=0, random_state=0).fit(vectors).labels_


def quickest(run, **choices):
    """If no setting reaches our inertia, the one that comes nearest."""
    trials = []
    for values in itertools.product(*choices.values()):
        start = time.perf_counter()
        labels = run(*values)
        seconds = time.perf_counter() - start
        trials.append({**dict(zip(choices, values)), "seconds": seconds, "inertiaOverOurs": inertia(labels) / ours})
    return min(trials, key=lambda trial: (max(LEEWAY, trial["inertiaOverOurs"]), trial["seconds"]))


ours = inertia(np.load(folder / "labels.npy"))
print(json.dumps({
    "faiss": quickest(by_faiss, points_per_centroid=[64, 128, 192, 256, 320, 384, 512, 1024], iterations=[8, 12, 16, 20]),
    "MiniBatchKMeans": quickest(by_mini_batches, batch=[4096, 16384, 65536], init=["random", "k-means++"]),
    "KMeans": quickest(by_lloyd, iterations=[5, 8, 12, 20]),
}))
