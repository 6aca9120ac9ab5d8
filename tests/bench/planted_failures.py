"""Plants a failure in one kind of picture and one invented word, and shows what `crosscap failures` puts first.

Each picture's caption is one of its references, so the run is otherwise sound. The pictures whose references name a
word get another picture's caption, and every twentieth other picture gains a villa. The run "even" has as many wrong
captions, drawn at random. The time is of a second call, which finds the features cached.

    python3 tests/bench/planted_failures.py WORKSPACE ucm:freeway coco:giraffe flickr8k:snow
"""

import argparse
import json
import random
import tempfile
import time
import tomllib
from pathlib import Path
from typing import Any

from default_run import crosscap


def failures_of(workspace: Path, domain: str, run: str, captions: dict[str, str]) -> tuple[Any, float]:
    if not (workspace / "runs" / run).exists():
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump([{"image_id": image, "caption": caption} for image, caption in captions.items()], file)
            file.flush()
            crosscap(workspace, "import-results", file.name, "--domain", domain, "--name", run)
    crosscap(workspace, "failures", run)
    start = time.perf_counter()
    return crosscap(workspace, "failures", run), time.perf_counter() - start


def plant(workspace: Path, domain: str, word: str) -> None:
    listed = tomllib.loads((workspace / "crosscap.toml").read_text())["domain"]
    path = workspace / next(entry["path"] for entry in listed if entry["name"] == domain)
    items = crosscap(workspace, "inspect", "--list", str(path))["items"]
    draw = random.Random(0)
    sound = {item["image"]: draw.choice(item["captions"]) for item in items}
    kind = {one["image"] for one in items if 2 * sum(word in text for text in one["captions"]) > len(one["captions"])}
    others = [image for image in sound if image not in kind]

    def spoilt(images: set[str]) -> dict[str, str]:
        return {image: sound[draw.choice(others)] if image in images else text for image, text in sound.items()}

    planted = spoilt(kind) | {image: sound[image] + " near a villa" for image in others[::20]}
    found, seconds = failures_of(workspace, domain, f"planted-{domain}", planted)
    even, _ = failures_of(workspace, domain, f"even-{domain}", spoilt(set(draw.sample(list(sound), len(kind)))))
    first, invented = found["groups"][0], found["invented"][0]
    scored = json.loads(Path(crosscap(workspace, "evaluate", f"planted-{domain}")["references"]).read_bytes())["images"]
    hits = sum(image["file_name"] in kind for image in scored if str(image["id"]) in first["images"])
    print(f"{domain}, {len(items)} pictures, {len(kind)} planted, {seconds:.1f} s")
    print(f"  first kind: {first['name']}, {hits} of {len(first['images'])} planted")
    print(f"  first word: {invented['word']}, {invented['count']} of {invented['of']}")
    print(f"  even run: {even['findings'][0]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("plants", nargs="+", metavar="DOMAIN:WORD")
    options = parser.parse_args()
    for pair in options.plants:
        plant(options.workspace, *pair.split(":"))


if __name__ == "__main__":
    main()
