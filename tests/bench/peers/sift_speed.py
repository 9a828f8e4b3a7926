"""OpenCV's 1,000 strongest SIFT features of each photo at 768 by 384, decoding included: sift_speed.py PHOTOS."""
import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import cv2
from images import read_images


def features(photo):
    return cv2.SIFT_create(1000, contrastThreshold=0.005).detectAndCompute(cv2.resize(photo, (768, 384), interpolation=cv2.INTER_AREA), None)


cv2.setNumThreads(1)
start = time.perf_counter()
with ThreadPoolExecutor(os.cpu_count()) as pool:
    list(pool.map(features, read_images(sys.argv[1], cv2.IMREAD_GRAYSCALE)))
print(json.dumps({"opencv": {"seconds": time.perf_counter() - start}}))
