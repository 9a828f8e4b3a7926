"""Native ONNX Runtime on the paper's model, fp32 at 128 px, decoding included: embed.py IMAGES."""
import json
import sys
import time
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from images import read_images

session = onnxruntime.InferenceSession(Path(__file__).parents[3] / "public/models/resnet18.onnx")
images = islice(read_images(sys.argv[1], cv2.IMREAD_COLOR), 4096)
count, start = 0, time.perf_counter()
while batch := list(islice(images, 32)):
    session.run(["mean4"], {"image": cv2.dnn.blobFromImages(batch, 1 / 255, (128, 128))})
    count += len(batch)
print(json.dumps({"onnxruntime": {"imagesPerSecond": count / (time.perf_counter() - start)}}))
