import zipfile
from pathlib import Path

import cv2
import numpy as np


def read_images(source, flags):
    """Every image of a zip or a folder, decoded by OpenCV."""
    archive = zipfile.ZipFile(source) if source.endswith(".zip") else None
    for name in archive.namelist() if archive else map(str, Path(source).rglob("*")):
        if name.lower().endswith((".jpg", ".jpeg", ".png")):
            data = archive.read(name) if archive else Path(name).read_bytes()
            yield cv2.imdecode(np.frombuffer(data, np.uint8), flags)
