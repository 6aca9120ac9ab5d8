"""Adapts from COCO to flowers under the objective of "Show, Adapt and Tell", with each critic and with both.

It trains for the given time, and then writes the reward and the scores of every checkpoint to
docs/sweeps/paper-objective-curves.csv. Called again, it goes on. The workspace has coco and oxford102.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from default_run import ROOT, crosscap, write_table

CRITICS = ("both", "domain", "multimodal")
PAPER = ("--preset=paper", "--sources=coco", "--target=oxford102", "--set=encoder.image=microsoft/resnet-50")
SOURCE_STEPS = 900
STEPS_OF_A_REWARD = 10
CHECKPOINTS = 8


def start(workspace: Path, critics: str, minutes: float, device: str) -> subprocess.Popen[bytes]:
    name = f"sat-{critics}"
    # With the source's words alone, all but 24 of the flowers' sentences would be dropped.
    settings = {"critics.use": critics, "vocabulary.target": "true", "checkpoints.keep": "1000"}
    settings |= {"checkpoints.minutes": str(minutes / CHECKPOINTS), "device": device}
    fresh = ["train", "--name", name, "--from=src", "--method=adversarial", "--steps=100000", *PAPER]
    fresh += [f"--set={key}={value}" for key, value in settings.items()]
    words = ["resume", name] if (workspace / "runs" / name).exists() else fresh
    program = os.environ.get("CROSSCAP", ROOT / "build/bin/crosscap")
    threads = max(1, (os.cpu_count() or 1) // len(CRITICS))
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
    return subprocess.Popen([str(program), "-q", "-C", str(workspace), *words], env=environment)


def train(workspace: Path, minutes: float, device: str) -> None:
    if not (workspace / "runs/src").exists():
        source_only = ["--name=src", "--method=xe", "--model=lstm", f"--steps={SOURCE_STEPS}", f"--device={device}"]
        crosscap(workspace, "train", *source_only, *PAPER)
    deadline = time.monotonic() + 60 * minutes
    for process in [start(workspace, critics, minutes, device) for critics in CRITICS]:
        try:
            if process.wait(max(0, deadline - time.monotonic())) != 0:
                raise SystemExit("a run has failed")
        except subprocess.TimeoutExpired:
            process.terminate()  # it saves a checkpoint
            process.wait()


def row_of(workspace: Path, checkpoint: Path) -> dict[str, Any]:
    folder = checkpoint.parent.parent
    events = [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]
    step = int(checkpoint.stem.removeprefix("step-"))
    rewards = [event["values"]["reward/total"] for event in events[:step][-STEPS_OF_A_REWARD:]]
    row = {"critics": folder.name.removeprefix("sat-"), "step": step, "reward": f"{statistics.mean(rewards):.3g}"}
    for decoder in ("greedy", "planning"):
        choice = [f"--step={step}", f"--decoder={decoder}", "--metrics=cider"]
        row[f"CIDEr_{decoder}"] = round(crosscap(workspace, "evaluate", folder.name, *choice)["corpus"]["CIDEr"], 4)
    print(row, flush=True)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--minutes", type=float, default=120, help="of training; with 0 it only scores")
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    if arguments.minutes > 0:
        train(arguments.workspace, arguments.minutes, arguments.device)
    checkpoints = sorted(arguments.workspace.glob("runs/sat-*/checkpoints/step-*.safetensors"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(lambda checkpoint: row_of(arguments.workspace, checkpoint), checkpoints))
    write_table("paper-objective-curves.csv", rows)


if __name__ == "__main__":
    main()
