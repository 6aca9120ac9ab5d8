"""Checks a pretrained captioner or a `vlm` run against transformers: the same greedy captions, in fp32.

A run that has trained goes through `export` and PEFT. Exits with 1 if any caption differs.
Needs torch, torchvision, transformers, peft and, for SmolVLM2, num2words.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

import torch
from check_workspace import crosscap
from decoder_peers import SHORT, VisionLanguageModel
from safetensors import safe_open


def exported_share(run: Path) -> list[str]:
    """An adapter has one share for all pictures, where the run may choose one for each."""
    step = json.loads((run / "status.json").read_text())["selected_step"]
    with safe_open(run / f"checkpoints/step-{step:08}.safetensors", "pt") as checkpoint:
        shares = [source["share"] for source in json.loads(checkpoint.metadata()["crosscap"]).get("shares", [])]
    return [f"--set=decode.adapter_share={statistics.mean(shares)}"] if shares else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a hub name or a folder; with --workspace, a run")
    parser.add_argument("pictures", type=Path, nargs="+")
    parser.add_argument("--workspace", type=Path)
    parser.add_argument("--tiles", default="1")
    parser.add_argument("--most", type=int, default=150, help="tokens for transformers, and words for Crosscap")
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    options = parser.parse_args()
    torch.set_grad_enabled(False)
    settings = {"method": "zero-shot", "vlm.model": options.model, "vlm.prompt": SHORT, "vlm.tiles": options.tiles}
    writer = ["caption", "--pretrained", "--model", options.model, f"--set=vlm.tiles={options.tiles}"]
    if options.workspace:
        run = options.workspace / "runs" / options.model
        settings |= json.loads((run / "run.json").read_text())["settings"]
        writer = ["-C", options.workspace, "caption", options.model, *exported_share(run)]
    choices = ["--decoder=greedy", "--set=precision=fp32", f"--set=decode.max_words={options.most}"]
    ours = crosscap(options.crosscap, *writer, *options.pictures, *choices)["captions"]

    with tempfile.TemporaryDirectory() as scratch:
        adapter = None if settings["method"] == "zero-shot" else Path(scratch)
        if adapter is not None:
            crosscap(options.crosscap, "-C", options.workspace, "export", options.model, adapter)
        peer = VisionLanguageModel(settings["vlm.model"], adapter, settings["vlm.tiles"])
    same = 0
    for row in ours:
        theirs = peer.captions([Path(row["image"])], settings["vlm.prompt"], max_new_tokens=options.most)[0]
        same += theirs == " ".join(row["caption"].split())
        print(f"Crosscap:     {row['caption']}\ntransformers: {theirs}")
    print(f"{same} of {len(ours)} equal.")
    sys.exit(same != len(ours))


if __name__ == "__main__":
    main()
