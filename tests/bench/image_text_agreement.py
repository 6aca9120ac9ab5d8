"""Kendall's tau-c of ImageText and RefImageText with the expert ratings of Flickr8k-Expert.

FOLDER has images/, references.json and judgements.tsv. Each of a pair's three ratings counts by itself, as in
the CLIPScore paper. Needs SciPy.
"""

import argparse
import csv
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from check_workspace import crosscap
from scipy.stats import kendalltau


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--workspace", type=Path, default=Path(), help="one whose encoder and cache to use")
    arguments = parser.parse_args()

    original = json.loads((arguments.folder / "references.json").read_text())
    names = {image["id"]: image["file_name"] for image in original["images"]}
    captions = defaultdict(list)
    for annotation in original["annotations"]:
        captions[annotation["image_id"]].append(annotation["caption"])
    with (arguments.folder / "judgements.tsv").open() as file:
        pairs = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    # Each pair is scored as an image of its own.
    references = {
        "images": [{"id": index, "file_name": names[int(pair["image_id"])]} for index, pair in enumerate(pairs)],
        "annotations": [
            {"image_id": index, "caption": caption}
            for index, pair in enumerate(pairs)
            for caption in captions[int(pair["image_id"])]
        ],
    }
    results = [{"image_id": index, "caption": pair["candidate"]} for index, pair in enumerate(pairs)]
    with tempfile.TemporaryDirectory() as scratch:
        command: list[str | Path] = ["-C", arguments.workspace, "score", "--images", arguments.folder / "images"]
        for name, content in [("references", references), ("results", results)]:
            (Path(scratch) / f"{name}.json").write_text(json.dumps(content))
            command += [f"--{name}", Path(scratch) / f"{name}.json"]
        scored = crosscap(arguments.crosscap, *command, "--metrics", "cider,image-text", "--per-image")

    ratings = [int(pair[f"rating_{expert}"]) for pair in pairs for expert in (1, 2, 3)]
    print(f"{len(pairs)} pairs, {scored['image_text']['encoder']}")
    for key in ("CIDEr", "ImageText", "RefImageText"):
        scores = [image[key] for image in scored["images"] for _ in range(3)]
        print(f"{key}: tau-c {kendalltau(scores, ratings, variant='c').statistic:.3f}")


if __name__ == "__main__":
    main()
