"""Gives some pictures of a data set the caption of another, and counts how soon `review --order mismatch` lists them.

wrong_captions.py build/bin/crosscap DATA_SET
"""

import argparse
import random
import tempfile
from pathlib import Path

from check_workspace import crosscap, make_workspace

PICTURES = 400
WRONG = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()

    files = {file.name: file for file in options.data.rglob("*.jpg")}
    items = crosscap(options.program, "inspect", options.data, "--list")["items"]
    drawn = random.Random(1).sample(items, PICTURES + WRONG)
    pictures = [files[Path(item["image"]).name] for item in drawn[:PICTURES]]
    captions = [item["captions"][0] for item in drawn[PICTURES:] + drawn[WRONG:PICTURES]]
    wrong = {picture.stem for picture in pictures[:WRONG]}

    with tempfile.TemporaryDirectory() as scratch:
        workspace = make_workspace(options.program, Path(scratch), pictures, captions)
        listed = crosscap(options.program, "-C", workspace, "review", "check", "--order", "mismatch")["captions"]
    for first in (WRONG, 2 * WRONG):
        found = sum(row["image"] in wrong for row in listed[:first])
        print(f"{found} of {WRONG} wrong captions are among the first {first} of {PICTURES}")


if __name__ == "__main__":
    main()
