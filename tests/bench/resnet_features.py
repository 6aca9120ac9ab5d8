"""Times ResNet-50 features from JPEG files: `crosscap features` beside transformers in fp32.

The two alternate, each in a fresh process on the same files and threads. Both times take in loading the weights,
decoding, resizing and the network; neither takes in starting the process or importing modules. The peer runs at each
batch size, and its fastest counts. Prints one JSON object.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from check_workspace import make_workspace
from measuring import HAS_BF16, comparison, measured

MODEL = "microsoft/resnet-50"


def run_peer(folder: Path, batch: int) -> None:
    """Encodes the pictures that Crosscap last exported, and prints its time and their least cosine."""
    import numpy as np
    import torch
    from encoder_peers import image_encoder, read_picture

    names = json.loads((folder / "check.images.json").read_text())["rows"]
    image_encoder(MODEL)  # transformers imports most of itself on first use
    start = time.perf_counter()
    preprocess, network = image_encoder(MODEL)
    pooled = []
    with torch.inference_mode():
        for first in range(0, len(names), batch):
            pixels = [
                preprocess(read_picture(folder / "data" / name)) for name in names[first : first + batch]
            ]
            pooled.append(network(torch.stack(pixels)).mean((2, 3)))
    seconds = time.perf_counter() - start
    cosines = {
        file.stem: float(torch.cosine_similarity(torch.from_numpy(np.load(file)), torch.cat(pooled)).min())
        for file in folder.glob("ours/*.npy")
    }
    print(json.dumps({"seconds": seconds, "cosines": cosines}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, help="a folder of JPEG files")
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--count", type=int, default=256, help="how many of the pictures to use")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 16], help="the peer's batch sizes")
    parser.add_argument("--peer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        run_peer(arguments.pictures, arguments.batches[0])
        return

    pictures = sorted(arguments.pictures.glob("*.jpg"))[: arguments.count]
    precisions = ["fp32", "bf16"] if HAS_BF16 else ["fp32"]
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in [*precisions, "peer"]}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        workspace = make_workspace(arguments.crosscap, folder, pictures, ["a picture"])
        (folder / "ours").mkdir()
        for _ in range(arguments.rounds):
            for precision in precisions:
                shutil.rmtree(workspace / "cache" / "features", ignore_errors=True)
                command = [arguments.crosscap, "--json", "-q", "-C", workspace, "features", "--only", "images"]
                command += ["--export", folder, f"--set=encoder.image={MODEL}", f"--set=precision={precision}"]
                runs[precision].append(measured(command))
                (folder / "check.images.npy").replace(folder / "ours" / f"{precision}.npy")
            peer = [sys.executable, __file__, str(folder), "--peer", "--batches"]
            tries = [measured([*peer, str(batch)]) for batch in arguments.batches]
            runs["peer"].append(min(tries, key=lambda result: result["seconds"]))

    peers = {"transformers": runs["peer"]}
    report = comparison(runs["fp32"], peers, images=len(pictures), least_cosine=runs["peer"][-1]["cosines"])
    if HAS_BF16:
        report["notes"]["ratio_in_bf16"] = comparison(runs["bf16"], peers)["peers"]["transformers"]["ratio"]
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
