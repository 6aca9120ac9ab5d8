"""Checks a `vlm` run against transformers: the same greedy captions, through PEFT if the run has trained.

Exits with 1 if any differs. Needs torch, torchvision, transformers and peft.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import torch
from check_workspace import crosscap
from decoder_peers import VisionLanguageModel

MOST_TOKENS = 150


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("run")
    parser.add_argument("pictures", type=Path, nargs="+")
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    options = parser.parse_args()
    torch.set_grad_enabled(False)
    settings = json.loads((options.workspace / "runs" / options.run / "run.json").read_text())["settings"]
    choices = ["--decoder", "greedy", "--set", "precision=fp32", "--set", f"decode.max_words={MOST_TOKENS}"]
    start = time.perf_counter()
    ours = crosscap(options.crosscap, "-C", options.workspace, "caption", options.run, *options.pictures, *choices)
    our_seconds = time.perf_counter() - start

    with tempfile.TemporaryDirectory() as scratch:
        adapter = None if settings["method"] == "zero-shot" else Path(scratch)
        if adapter is not None:
            crosscap(options.crosscap, "-C", options.workspace, "export", options.run, adapter)
        peer = VisionLanguageModel(settings["vlm.model"], adapter)
    start = time.perf_counter()
    same = 0
    for row in ours["captions"]:
        theirs = peer.caption(Path(row["image"]), settings["vlm.prompt"], MOST_TOKENS)
        same += theirs == row["caption"]
        print(row["caption"] if theirs == row["caption"] else f"DIFFERS: {row['caption']}\n   from: {theirs}")
    count = len(ours["captions"])
    print(f"{same} of {count} equal. Crosscap {our_seconds:.1f} s; transformers {time.perf_counter() - start:.1f} s.")
    sys.exit(same != count)


if __name__ == "__main__":
    main()
