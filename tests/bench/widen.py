"""Puts each photo off centre in a frame of other photos' water, three times as wide and twice as tall.

widen.py PHOTOS.zip BOXES.csv OUT_DIR
"""
import csv
import random
import sys
import zipfile
from pathlib import Path

from PIL import Image

archive, out = zipfile.ZipFile(sys.argv[1]), Path(sys.argv[3])
with open(sys.argv[2]) as file:
    boxes = {row["image"]: row for row in csv.DictReader(file)}
photos = {name: Image.open(archive.open(name)).convert("RGB") for name in sorted(boxes)}

# Below the box of a colour photo there is water, where a print would have its caption.
water = []
for name, photo in photos.items():
    top = int(float(boxes[name]["y1"])) + 10
    if photo.height - top >= 100 and photo.convert("HSV").resize((1, 1)).getpixel((0, 0))[1] > 25:
        water.append((name, photo.crop((0, top, photo.width, photo.height))))

random.seed(0)
out.mkdir(parents=True, exist_ok=True)
for name, photo in photos.items():
    frame = Image.new("RGB", (3 * photo.width, 2 * photo.height))
    top = 0
    while top < frame.height:
        tile = random.choice([tile for other, tile in water if other != name])
        for left in range(-random.randrange(tile.width), frame.width, tile.width):
            frame.paste(tile, (left, top))
        top += tile.height
    left = random.randrange(photo.width // 2)
    frame.paste(photo, (random.choice([left, 2 * photo.width - left]), random.randrange(photo.height)))
    frame.save(out / name, quality=92)
