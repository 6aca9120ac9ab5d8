"""Times a job on the usual pretrained models: `crosscap` beside its peers. Prints one JSON object.

They alternate, each in a fresh process. Crosscap's times are of whole commands, but for training steps. A trial first finds
each peer's best precision and batch size. It is kept in the work folder, as are converted models and a `prefix` run.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from check_workspace import make_workspace
from measuring import HAS_BF16, comparison, measured

SIGLIP = "google/siglip-base-patch16-224"
SMOLVLM2 = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
PREFIX_RUN = ["--model", "prefix", "--method", "xe", "--sources", "flickr8k", "--target", "coco"]
VLM_RUN = ["--model", "vlm", "--sources", "flickr8k,rsicd", "--target", "coco", "--set=split.train_cap=24"]
WARM_STEPS, TIMED_STEPS = 2, 6
MOST_TOKENS, MOST_WORDS = 40, 36  # the limits of the peers and of Crosscap, about the same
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
        """The digests of the models' files stay, as they do for a user who comes with new pictures."""
        for store in (self.workspace / "cache/features").glob("*"):
            if not store.name.startswith("fingerprints"):
                shutil.rmtree(store)

    def exported(self, kind: str) -> tuple[Result, Result]:
        ours = self.crosscap(
            self.workspace, "features", "--only", kind, "--export", self.folder, f"--set=encoder.sentence={SIGLIP}")
        rows = json.loads((self.folder / f"check.{kind}.json").read_bytes())["rows"]
        rows = [str(self.folder / "data" / name) for name in rows] if kind == "images" else rows
        return ours, {"model": SIGLIP, "rows": rows, "ours": str(self.folder / f"check.{kind}.npy")}

    def run_in_study(self, name: str) -> Path:
        if not self.study.exists():
            measured([self.program, "--json", "init", self.study])
            for domain in "flickr8k", "rsicd", "coco":
                self.crosscap(self.study, "add", domain, self.domains / domain)
        return self.study / "runs" / name

    def run_of_prefix(self) -> Path:
        run = self.run_in_study("prefix")
        if not run.exists():
            self.crosscap(self.study, "train", "--name", run.name, *PREFIX_RUN, "--steps=60", "--set=split.train_cap=400",
                          "--set=validation.count=1", "--set=validation.images=8")
        return run

    def pictures(self) -> tuple[Result, Result]:
        self.forget_features()
        return self.exported("images")

    def sentences(self) -> tuple[Result, Result]:
        self.forget_features()
        return self.exported("sentences")

    def step(self, *arguments: str) -> tuple[Result, Result]:
        run = self.run_in_study("timed")
        shutil.rmtree(run, ignore_errors=True)
        ours = self.crosscap(
            self.study, "train", "--name", run.name, *arguments,
            "--steps", WARM_STEPS + TIMED_STEPS + 1, "--set=validation.count=1", "--set=validation.images=1")
        times = [json.loads(line)["seconds"] for line in (run / "events.jsonl").read_text().splitlines()]
        lines = (self.domains / "flickr8k/Flickr8k_text/Flickr8k.token.txt").read_text().splitlines()
        ours["seconds"] = (times[WARM_STEPS + TIMED_STEPS - 1] - times[WARM_STEPS - 1]) / TIMED_STEPS
        return ours, {"settings": settings_of(run), "warm": WARM_STEPS, "rows": [""] * (WARM_STEPS + TIMED_STEPS),
                      "feature_width": 768,
                      "captions": [line.partition("\t")[2] for line in lines]}

    def beam(self) -> tuple[Result, Result]:
        run = self.workspace / "runs/prefix"
        shutil.copytree(self.run_of_prefix(), run, dirs_exist_ok=True)
        request = self.exported("images")[1]
        weights = max(run.glob("checkpoints/step-*.safetensors"))
        step = int(weights.stem.removeprefix("step-"))
        ours = self.crosscap(self.workspace, "caption", run.name, *request["rows"], "--step", step)
        return ours, {"settings": settings_of(run), "weights": str(weights), "pooled": request["ours"],
                      "rows": request["rows"]}

    def vlm(self, beams: int) -> tuple[Result, Result]:
        run = self.workspace / "runs/vlm"
        if not run.exists():
            self.crosscap(self.workspace, "train", "--name", run.name, "--target", "check", "--method", "zero-shot")
        self.forget_features()
        search = ["--decoder=beam", f"--set=decode.beam={beams}"] if beams > 1 else ["--decoder=greedy"]
        ours = self.crosscap(self.workspace, "caption", run.name, *self.files, *search,
                             f"--set=decode.max_words={MOST_WORDS}")
        return ours, {"settings": settings_of(run), "rows": [str(file) for file in self.files], "beams": beams}

    def family(self, model: str, tiles: str = "1", precision: str = "auto") -> tuple[Result, Result]:
        """Greedy. A model that is no hub name is one of make_full_size.py, whose every token is a word."""
        if "/" not in model:
            model = str(self.folder.parent / "full-size" / model)
            if not Path(model).exists():
                subprocess.check_call([sys.executable, Path(__file__).with_name("make_full_size.py"), Path(model).parent])
        run = self.workspace / "runs/family"
        if not run.exists():
            self.crosscap(self.workspace, "train", "--name", run.name, "--target=check", "--method=zero-shot",
                          f"--set=vlm.model={model}", f"--set=vlm.tiles={tiles}", "--set=decode.max_words=20",
                          f"--set=precision={precision}")
        self.forget_features()
        ours = self.crosscap(self.workspace, "caption", run.name, *self.files, "--decoder=greedy")
        return ours, {"settings": settings_of(run), "rows": [str(file) for file in self.files]}


def settings_of(run: Path) -> Any:
    return json.loads((run / "run.json").read_bytes())["settings"]


def agreement(ours: Result, peer: Result) -> Result:
    if not any(peer.get("captions", [])):
        return {key: peer[key] for key in ["least_cosine"] if key in peer}
    own = [row["caption"] for row in ours["captions"]]
    return {
        "same_captions": statistics.mean(one == other for one, other in zip(own, peer["captions"], strict=True)),
        "mean_words": [statistics.mean(len(text.split()) for text in side) for side in (own, peer["captions"])],
    }


@dataclass(frozen=True)
class Job:
    own_round: Callable[[Bench], tuple[Result, Result]]
    of_peers: str
    count: int = 1  # of pictures or sentences
    batches: tuple[int, ...] = (1,)  # that a peer tries
    peers: tuple[str, ...] = ("transformers",)


ENGINES = ("transformers", "OpenVINO")
JOBS = {
    "siglip-pictures": Job(Bench.pictures, "pictures", 256, (1, 4, 16), ENGINES),
    "siglip-sentences": Job(Bench.sentences, "sentences", 500, (4, 16, 48), ENGINES),
    "vlm": Job(lambda bench: bench.vlm(1), "vlm", 64, (2, 8), (*ENGINES, "llama.cpp, the tower alone")),
    "vlm-beam": Job(lambda bench: bench.vlm(3), "vlm", 64, (2, 8), ENGINES),
    "smolvlm2-tiles": Job(lambda bench: bench.family(SMOLVLM2, "4"), "family", 12, (1, 4)),
    "florence2": Job(lambda bench: bench.family("florence2-base"), "family", 24, (1, 4)),
    "qwen3-vl": Job(lambda bench: bench.family("qwen3-vl-2b"), "family", 12, (4,)),
    "qwen3-vl-int8": Job(lambda bench: bench.family("qwen3-vl-2b", precision="int8"), "family", 12, (4,)),
    "vlm-xe": Job(lambda bench: bench.step(*VLM_RUN, "--method=xe"), "vlm_step"),
    "vlm-lsml": Job(lambda bench: bench.step(*VLM_RUN, "--method=lsml"), "vlm_step"),
    "prefix-step": Job(lambda bench: bench.step(*PREFIX_RUN, "--set=split.train_cap=100"), "prefix_step"),
    "prefix-beam": Job(Bench.beam, "prefix_beam", 200, (8, 32)),
}
PEER_SCRIPTS = {
    "transformers": "pretrained_peers.py", "OpenVINO": "openvino_peers.py",
    "llama.cpp, the tower alone": "llama_cpp_peer.py"}


def peer_round(options: argparse.Namespace, peer: str, request: Result) -> Result:
    """With the way that the peer's trial has found."""
    job, folder = JOBS[options.job], options.folder.resolve()
    (folder / "converted").mkdir(exist_ok=True)
    python = sys.executable if peer == "transformers" else os.environ["ENGINES_PYTHON"]
    request = request | {"most_tokens": MOST_TOKENS, "batches": job.batches, "converted": str(folder / "converted")}

    def ask(whole: Result) -> Result:
        (folder / "request.json").write_text(json.dumps(whole))
        return measured([python, Path(__file__).with_name(PEER_SCRIPTS[peer]), job.of_peers, folder / "request.json"])

    # Beam search takes the way of greedy decoding, and `lsml` that of `xe`.
    trial = options.job if job.of_peers == "family" else job.of_peers
    kept = folder / f"trial {trial}, {peer}, {'with' if HAS_BF16 else 'without'} bf16.json"
    if not kept.exists():
        kept.write_text(json.dumps(ask(request)))
    way = {key: json.loads(kept.read_bytes())[key] for key in ("precision", "batch")}
    return ask(request | way) | {"way": way}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=list(JOBS))
    parser.add_argument("domains", type=Path, help="a folder with coco, flickr8k and rsicd")
    parser.add_argument("folder", type=Path, help="the work folder")
    parser.add_argument("--count", type=int, help="of pictures or sentences")
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    job = JOBS[options.job]
    options.count = options.count or job.count
    bench = Bench(options)
    ours = []
    peers: dict[str, list[Result]] = {peer: [] for peer in job.peers}
    for _ in range(options.rounds):
        result, request = job.own_round(bench)
        ours.append(result)
        for peer, rounds in peers.items():
            rounds.append(peer_round(options, peer, request))
    notes = {peer: rounds[-1]["way"] | agreement(ours[-1], rounds[-1]) for peer, rounds in peers.items()}
    print(json.dumps(comparison(ours, peers, **notes), indent=2))


if __name__ == "__main__":
    main()
