"""OpenCV's SIFT against known homographies: sift.py AFFINE_FOLDER. Needs opencv-python-headless.

The 1,000 strongest features, Lowe's ratio test at 0.8, and a match is right within 5 px.
"""
import sys

import cv2
import numpy as np


def features(path):
    return cv2.SIFT_create(1000).detectAndCompute(cv2.imread(f"{sys.argv[1]}/{path}.png", cv2.IMREAD_GRAYSCALE), None)


for scene in ("graf", "boat"):
    points, descriptors = features(f"{scene}/img1")
    for other in (2, 3, 4):
        other_points, other_descriptors = features(f"{scene}/img{other}")
        pairs = cv2.BFMatcher().knnMatch(descriptors, other_descriptors, k=2)
        kept = [best for best, second in pairs if best.distance < 0.8 * second.distance]
        homography = np.loadtxt(f"{sys.argv[1]}/{scene}/H1to{other}p")
        mapped = cv2.perspectiveTransform(np.array([[points[match.queryIdx].pt for match in kept]]), homography)[0]
        errors = np.linalg.norm(mapped - [other_points[match.trainIdx].pt for match in kept], axis=1)
        print(f"{scene} 1 to {other}: {(errors < 5).sum()} right of {len(kept)}")
