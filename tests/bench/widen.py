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

# Below the box of a colour photo there is water, where a print would have its caption. The tail stock is in the middle.
water = []
for name, photo in photos.items():
    left, right, top = (int(float(boxes[name][side])) for side in ("x0", "x1", "y1"))
    for start, end in [(0, (3 * left + right) // 4), ((left + 3 * right) // 4, photo.width)]:
        if photo.height - top < 110 or end - start < 150:
            continue
        tile = photo.crop((start, top + 10, end, photo.height))
        greys = tile.convert("L").histogram()
        has_border = sum(greys[:6] + greys[250:]) > 0.02 * sum(greys)
        if tile.convert("HSV").resize((1, 1)).getpixel((0, 0))[1] > 25 and not has_border:
            water.append((name, tile))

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
