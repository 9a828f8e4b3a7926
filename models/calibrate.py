"""Writes resnet18-ranges.json: how far each map of the network reaches, but for one value in 20,000.

calibrate.py IMAGES.zip...   Needs numpy, onnx, onnxruntime and pillow, and `npm run model` first.
"""
import json
import random
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from PIL import Image, ImageOps

here = Path(__file__).parent
manifest = json.loads((here / "resnet18.json").read_text())
random.seed(0)
views = []
for archive in map(zipfile.ZipFile, sys.argv[1:]):
    names = [name for name in archive.namelist() if name.endswith((".jpg", ".png"))]
    for name in random.sample(names, 150):
        image = Image.open(archive.open(name)).convert("RGB")
        view = ImageOps.pad(image, (64, 64), color=image.getpixel((0, 0)))
        views += [view, ImageOps.invert(view)] if len(views) % 4 == 0 else [view]
batch = ((np.stack(views) / 255 - manifest["mean"]) / manifest["deviation"]).transpose(0, 3, 1, 2).astype("f")

model = onnx.load(here / "../public/models/resnet18-stage3.onnx")
names = [node.output[0] for node in model.graph.node if node.op_type == "Identity" and node.output[0] != "pooled"]
del model.graph.output[:]
model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
maps = onnxruntime.InferenceSession(model.SerializeToString()).run(names, {"image": batch})
ranges = {name: [round(float(end), 2) for end in np.percentile(values, [0.005, 99.995])] for name, values in zip(names, maps)}
(here / "resnet18-ranges.json").write_text(json.dumps(ranges))
