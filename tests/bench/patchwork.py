"""Makes any number of made-up flukes, to measure time and memory at sizes that no real set here has.

patchwork.py PHOTOS.zip BOXES.csv COUNT OUT.zip

Each is a real photo whose box is filled with blended tiles from the same places of other flukes, so no two are copies.
Beside the zip go OUT-boxes.csv, and OUT-catalogue.csv, in which each photo is its own individual.
"""
import csv
import io
import random
import sys
import zipfile

from PIL import Image, ImageFilter

ACROSS, DOWN = 6, 2
WORKING_SIZE = (720, 288)

archive = zipfile.ZipFile(sys.argv[1])
with open(sys.argv[2]) as file:
    boxes = {row["image"]: tuple(int(float(row[side])) for side in ("x0", "y0", "x1", "y1")) for row in csv.DictReader(file)}
names = sorted(boxes)
photo_of = lambda name: Image.open(archive.open(name)).convert("RGB")
flukes = [photo_of(name).crop(boxes[name]).resize(WORKING_SIZE) for name in names]

width, height = WORKING_SIZE[0] // ACROSS, WORKING_SIZE[1] // DOWN
blend = Image.new("L", (width, height))
blend.paste(255, (6, 6, width - 6, height - 6))
blend = blend.filter(ImageFilter.BoxBlur(6))

random.seed(0)
with zipfile.ZipFile(sys.argv[4], "w") as out:
    for number in range(int(sys.argv[3])):
        place = number % len(names)
        fluke = flukes[place].copy()
        for left in range(0, WORKING_SIZE[0], width):
            for top in range(0, WORKING_SIZE[1], height):
                fluke.paste(random.choice(flukes).crop((left, top, left + width, top + height)), (left, top), blend)
        photo, (x0, y0, x1, y1) = photo_of(names[place]), boxes[names[place]]
        photo.paste(fluke.resize((x1 - x0, y1 - y0)), (x0, y0))
        jpeg = io.BytesIO()
        photo.save(jpeg, "JPEG", quality=85)
        out.writestr(f"{number}.jpg", jpeg.getvalue())

stem, numbers = sys.argv[4].removesuffix(".zip"), range(int(sys.argv[3]))
with open(f"{stem}-boxes.csv", "w", newline="") as file:
    rows = [(f"{number}.jpg", *boxes[names[number % len(names)]]) for number in numbers]
    csv.writer(file).writerows([("image", "x0", "y0", "x1", "y1"), *rows])
with open(f"{stem}-catalogue.csv", "w", newline="") as file:
    csv.writer(file).writerows([("image", "individual"), *[(f"{number}.jpg", f"w{number}") for number in numbers]])
