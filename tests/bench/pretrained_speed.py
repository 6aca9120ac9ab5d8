"""Times a job on the usual pretrained models: `crosscap` beside transformers. Prints one JSON object.

The two alternate, each in a fresh process. Crosscap's times are of whole commands, but for the training step.
The `prefix` run that `step` and `beam` need is trained once, and kept in the work folder.
"""

import argparse
import json
import shutil
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from check_workspace import make_workspace
from measuring import comparison, measured

SIGLIP = "google/siglip-base-patch16-224"
PREFIX_RUN = ["--model", "prefix", "--method", "xe", "--sources", "flickr8k", "--target", "coco"]
WARM_STEPS, TIMED_STEPS = 4, 12
MOST_TOKENS = 40
Result = dict[str, Any]


class Bench:
    """Each job's method runs one round, and gives Crosscap's result and the request for the peer."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.program: Path = options.crosscap
        self.domains: Path = options.domains.resolve()
        self.study: Path = options.folder.resolve() / "study"
        self.folder: Path = options.folder.resolve() / options.job
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        annotations = json.loads((self.domains / "coco/annotations/captions_val2017.json").read_bytes())["annotations"]
        texts = sorted({annotation["caption"].strip() for annotation in annotations})[::20][: options.count]
        self.files = sorted((self.domains / "coco/val2017").glob("*.jpg"))[: options.count]
        self.workspace = make_workspace(self.program, self.folder, self.files, texts)

    def crosscap(self, workspace: Path, *arguments: str | int | Path) -> Result:
        return measured([self.program, "--json", "-q", "-C", workspace, *arguments])

    def forget_features(self) -> None:
        shutil.rmtree(self.workspace / "cache/features", ignore_errors=True)

    def exported(self, kind: str) -> tuple[Result, Result]:
        ours = self.crosscap(
            self.workspace, "features", "--only", kind, "--export", self.folder, f"--set=encoder.sentence={SIGLIP}")
        rows = json.loads((self.folder / f"check.{kind}.json").read_bytes())["rows"]
        rows = [str(self.folder / "data" / name) for name in rows] if kind == "images" else rows
        return ours, {"model": SIGLIP, "rows": rows, "ours": str(self.folder / f"check.{kind}.npy")}

    def run_of_prefix(self) -> Path:
        if not self.study.exists():
            measured([self.program, "--json", "init", self.study])
            for name in "flickr8k", "coco":
                self.crosscap(self.study, "add", name, self.domains / name)
        run = self.study / "runs/prefix"
        if not run.exists():
            self.crosscap(self.study, "train", "--name", run.name, *PREFIX_RUN)
        return run

    def pictures(self) -> tuple[Result, Result]:
        self.forget_features()
        return self.exported("images")

    def sentences(self) -> tuple[Result, Result]:
        self.forget_features()
        return self.exported("sentences")

    def step(self) -> tuple[Result, Result]:
        run = self.run_of_prefix().with_name("timed")
        shutil.rmtree(run, ignore_errors=True)
        ours = self.crosscap(
            self.study, "train", "--name", run.name, *PREFIX_RUN,
            "--steps", WARM_STEPS + TIMED_STEPS + 1, "--set=validation.count=1", "--set=validation.images=1")
        times = [json.loads(line)["seconds"] for line in (run / "events.jsonl").read_text().splitlines()]
        lines = (self.domains / "flickr8k/Flickr8k_text/Flickr8k.token.txt").read_text().splitlines()
        ours["seconds"] = (times[WARM_STEPS + TIMED_STEPS - 1] - times[WARM_STEPS - 1]) / TIMED_STEPS
        return ours, {"settings": settings_of(run), "warm": WARM_STEPS, "timed": TIMED_STEPS, "feature_width": 768,
                      "captions": [line.partition("\t")[2] for line in lines]}

    def beam(self) -> tuple[Result, Result]:
        run = self.workspace / "runs/prefix"
        shutil.copytree(self.run_of_prefix(), run, dirs_exist_ok=True)
        request = self.exported("images")[1]
        weights = max(run.glob("checkpoints/step-*.safetensors"))
        step = int(weights.stem.removeprefix("step-"))
        ours = self.crosscap(self.workspace, "caption", run.name, *request["rows"], "--step", step)
        return ours, {"settings": settings_of(run), "weights": str(weights), "pooled": request["ours"]}

    def vlm(self) -> tuple[Result, Result]:
        run = self.workspace / "runs/vlm"
        if not run.exists():
            self.crosscap(self.workspace, "train", "--name", run.name, "--target", "check", "--method", "zero-shot")
        self.forget_features()
        ours = self.crosscap(self.workspace, "caption", run.name, *self.files)
        return ours, {"settings": settings_of(run), "rows": [str(file) for file in self.files]}


def settings_of(run: Path) -> Any:
    return json.loads((run / "run.json").read_bytes())["settings"]


def agreement(ours: Result, peer: Result) -> Result:
    if "captions" not in peer:
        return {key: peer[key] for key in ["least_cosine"] if key in peer}
    own = [row["caption"] for row in ours["captions"]]
    return {
        "same_captions": statistics.mean(one == other for one, other in zip(own, peer["captions"], strict=True)),
        "mean_words": [statistics.mean(len(text.split()) for text in side) for side in (own, peer["captions"])],
    }


# With each job's usual count of inputs, and the peer's batch size.
JOBS: dict[str, tuple[Callable[[Bench], tuple[Result, Result]], int, int]] = {
    "pictures": (Bench.pictures, 128, 8),
    "sentences": (Bench.sentences, 400, 16),
    "step": (Bench.step, 1, 0),
    "beam": (Bench.beam, 500, 32),
    "vlm": (Bench.vlm, 24, 8),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=list(JOBS))
    parser.add_argument("domains", type=Path, help="a folder with coco and flickr8k")
    parser.add_argument("folder", type=Path, help="the work folder")
    parser.add_argument("--count", type=int, help="of pictures or sentences")
    parser.add_argument("--batch", type=int, help="the peer's batch size")
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    own_round, usual_count, usual_batch = JOBS[options.job]
    options.count = options.count or usual_count
    bench = Bench(options)
    ours, peers = [], []
    for _ in range(options.rounds):
        result, request = own_round(bench)
        ours.append(result)
        file = bench.folder / "request.json"
        file.write_text(json.dumps(request | {"batch": options.batch or usual_batch, "most_tokens": MOST_TOKENS}))
        peers.append(measured([sys.executable, Path(__file__).with_name("pretrained_peers.py"), options.job, file]))
    print(json.dumps(comparison(ours, {"transformers": peers}, **agreement(ours[-1], peers[-1])), indent=2))


if __name__ == "__main__":
    main()
