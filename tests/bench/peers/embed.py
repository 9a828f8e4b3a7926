"""Native ONNX Runtime from a zip or folder to features, on its first 4,096 images: embed.py IMAGES.

It runs the paper's model, and then the network and the two views of Baleen's `specimen`, which it does not level.
"""
import json
import sys
import time
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from images import read_images

MODELS = Path(__file__).parents[3] / "public/models"


def rate(file, side, outputs, is_turned):
    session = onnxruntime.InferenceSession(MODELS / file)
    images = islice(read_images(sys.argv[1], cv2.IMREAD_COLOR), 4096)
    count, start = 0, time.perf_counter()
    while batch := list(islice(images, 32)):
        views = cv2.dnn.blobFromImages(batch, 1 / 255, (side, side))
        session.run(outputs, {"image": np.concatenate([views, views[..., ::-1, ::-1]]) if is_turned else views})
        count += len(batch)
    return count / (time.perf_counter() - start)


same = [rate(file, 64, ["mean2", "mean3"], True) for file in ("resnet18-stage3.onnx", "resnet18-stage3-int8.onnx")]
print(json.dumps({
    "paper": {"imagesPerSecond": rate("resnet18.onnx", 128, ["mean4"], False)},
    "specimen": {"imagesPerSecond": max(same), "fp32": same[0], "int8": same[1]},
}))
