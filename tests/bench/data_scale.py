"""Generates annotations and pooled features of the full benchmark's size, and times the commands on them.

data_scale.py build/bin/crosscap FOLDER [--share 0.1] [--width 2048] [--train]
"""

import argparse
import io
import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from PIL import Image

VOCABULARY = np.array(
    ["".join("abcdefghijklmnopqrstuvwxyz"[int(d)] * 2 for d in str(n)) for n in range(10_000)]
)


@dataclass(frozen=True)
class Shape:
    name: str
    layout: str
    images: int
    captions_each: int


# 253,000 images and 1,365,000 captions.
DOMAINS = [
    Shape("objects", "coco", 123_000, 5),
    Shape("phone", "table", 78_000, 5),
    Shape("people", "tokens", 32_000, 5),
    Shape("birds", "text_c10", 12_000, 10),
    Shape("flowers", "text_c10", 8_000, 10),
]


def make_captions(random: np.random.Generator, images: int, each: int) -> list[list[str]]:
    """Eleven words each, with Zipf's frequencies."""
    weights = 1 / np.arange(1, len(VOCABULARY) + 1)
    drawn = random.choice(len(VOCABULARY), size=(images, each, 11), p=weights / weights.sum())
    return [[" ".join(words) for words in VOCABULARY[image].tolist()] for image in drawn]


def write_annotations(folder: Path, layout: str, captions: dict[str, list[str]]) -> None:
    pairs = [(stem, number, text) for stem, texts in captions.items() for number, text in enumerate(texts)]
    if layout == "coco":
        images = [{"id": int(stem), "file_name": f"{stem}.jpg"} for stem in captions]
        rows = [
            {"id": row, "image_id": int(stem), "caption": text} for row, (stem, _, text) in enumerate(pairs)
        ]
        (folder / "captions.json").write_text(json.dumps({"images": images, "annotations": rows}))
        stems = [int(stem) for stem in captions]
        held = len(stems) // 25
        split = {"test": stems[:held], "val": stems[held : 2 * held], "train": stems[2 * held :]}
        (folder / "split.json").write_text(json.dumps(split))
    elif layout == "table":
        (folder / "captions.csv").write_text(
            "image,caption\n" + "".join(f"{s}.jpg,{t}\n" for s, _, t in pairs)
        )
    elif layout == "tokens":
        (folder / "captions.token").write_text("".join(f"{s}.jpg#{n}\t{t}\n" for s, n, t in pairs))
    else:
        for stem, texts in captions.items():
            file = folder / "text_c10" / f"class_{int(stem) % 100}" / f"{stem}.txt"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("\n".join(texts))


def write_images(folder: Path, stems: list[str]) -> None:
    """Hard links to a few small files, which take no room."""
    picture = io.BytesIO()
    Image.new("RGB", (32, 32), "teal").save(picture, "JPEG")
    folder.mkdir()
    for index, stem in enumerate(stems):
        if index % 1000 == 0:
            (folder / f"{stem}.jpg").write_bytes(picture.getvalue())
        else:
            os.link(folder / f"{stems[index - index % 1000]}.jpg", folder / f"{stem}.jpg")


def write_domain(folder: Path, shape: Shape, share: float, width: int) -> None:
    random = np.random.default_rng(shape.images)
    stems = [f"{number:012}" for number in range(1, round(shape.images * share) + 1)]
    folder.mkdir(parents=True)
    captions = make_captions(random, len(stems), shape.captions_each)
    write_annotations(folder, shape.layout, dict(zip(stems, captions, strict=True)))
    write_images(folder / "images", stems)
    block = random.random((1000, width)).astype(np.float16)
    with h5py.File(folder / "pooled.h5", "w") as file:
        file["ids"] = [int(stem) for stem in stems]
        features = file.create_dataset("features", (len(stems), width), np.float16)
        for start in range(0, len(stems), len(block)):
            features[start : start + len(block)] = block[: len(stems) - start]


def own_megabytes(process: int) -> float:
    """Anonymous memory. The pages of a mapped feature cache belong to the system's file cache."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith("RssAnon")), 0)


def measure(label: str, *command: str | Path) -> None:
    before = os.times()
    peak = 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, own_megabytes(process.pid))
            time.sleep(0.02)
    if process.returncode != 0:
        raise SystemExit(f"{label} failed")
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    print(
        f"{label:16} {after.elapsed - before.elapsed:6.1f} s  {processor:6.1f} CPU s  {peak:6.0f} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path, help="for the generated data, which a second call reuses")
    parser.add_argument("--share", type=float, default=1, help="of the full size")
    parser.add_argument("--width", type=int, default=2048, help="of the pooled features")
    parser.add_argument("--train", action="store_true", help="also train 20 steps of LSML")
    options = parser.parse_args()

    workspace = options.folder / "workspace"
    crosscap = [options.program, "--quiet", "-C", workspace]
    if not workspace.exists():
        measure("init", *crosscap, "init")
    for shape in DOMAINS:
        data = options.folder / shape.name
        if not data.exists():
            write_domain(data, shape, options.share, options.width)
        measure(
            f"add {shape.name}",
            *crosscap,
            "add",
            shape.name,
            data,
            "--regions",
            data / "pooled.h5",
            "--replace",
        )
    measure("open all", *crosscap, "domains")
    if options.train:
        run = [
            "--name",
            f"scale-{time.time_ns()}",
            "--target",
            "flowers",
            "--model",
            "transformer",
            "--method",
            "lsml",
            "--steps",
            "20",
        ]
        measure("train", *crosscap, "train", *run, "--set", "encoder.sentence=builtin-words")


if __name__ == "__main__":
    main()
