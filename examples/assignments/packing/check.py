"""Judges one packing: check.py INPUT ANSWER FEEDBACK_FOLDER < OUTPUT."""

import sys
from pathlib import Path
from typing import NoReturn

ACCEPTED, REJECTED = 42, 43
case, answer, feedback = (Path(argument) for argument in sys.argv[1:4])


def finish(code: int, message: str) -> NoReturn:
    (feedback / "teammessage.txt").write_text(message)
    sys.exit(code)


capacity, *parcels = (int(word) for word in case.read_text().split())
try:
    # As bytes, since a student's program may print anything.
    boxes = [[int(word) for word in line.split()] for line in sys.stdin.buffer if line.strip()]
except ValueError:
    finish(REJECTED, "Print only the weights, as whole numbers.")

if sorted(weight for box in boxes for weight in box) != sorted(parcels):
    finish(REJECTED, "Every parcel must be in exactly one box.")
for number, box in enumerate(boxes, start=1):
    if sum(box) > capacity:
        finish(REJECTED, f"Box {number} holds {sum(box)}, but the limit is {capacity}.")
fewest = len(answer.read_text().splitlines())
if len(boxes) > fewest:
    (feedback / "score_multiplier.txt").write_text("0.5")
finish(ACCEPTED, f"You use {len(boxes)} boxes, and {fewest} are enough.")
