"""Times `crosscap search` over many cached pictures, beside transformers with one matrix product.

The model has random weights, vectors and a text tower of SigLIP's size, and a tiny image tower, so that the cache
fills in minutes. The query has SigLIP's 64 tokens. Needs torch and transformers.
"""

import argparse
import io
import statistics
import time
from pathlib import Path

import numpy as np
import torch
import transformers as hf
from check_workspace import crosscap
from PIL import Image

TINY_CLIP = Path(__file__).resolve().parents[1] / "core" / "pretrained" / "models" / "clip"
WIDTH = 768
QUERY = " ".join(["dog"] * 62)


def prepare(program: Path, folder: Path, count: int) -> None:
    text = {"hidden_size": WIDTH, "intermediate_size": 4 * WIDTH, "num_attention_heads": 12, "vocab_size": 600}
    vision = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = hf.CLIPConfig(
        text_config=text | {"eos_token_id": 2},
        vision_config=vision | {"image_size": 8, "patch_size": 8},
        projection_dim=WIDTH,
    )
    hf.CLIPModel(config).save_pretrained(folder / "model")
    hf.AutoTokenizer.from_pretrained(TINY_CLIP).save_pretrained(folder / "model")
    hf.CLIPImageProcessor(size={"shortest_edge": 8}, crop_size=8).save_pretrained(folder / "model")
    (folder / "pictures").mkdir()
    for index, pixels in enumerate(np.random.default_rng(0).integers(0, 256, (count, 8, 8, 3), dtype=np.uint8)):
        data = io.BytesIO()
        Image.fromarray(pixels).save(data, "PNG", compress_level=0)
        (folder / "pictures" / f"{index}.png").write_bytes(data.getvalue())
    crosscap(program, "init", folder / "workspace")
    crosscap(program, "-C", folder / "workspace", "add", "pictures", folder / "pictures")


def peer_seconds(model: Path, vectors: torch.Tensor) -> float:
    start = time.perf_counter()
    tower = hf.CLIPTextModelWithProjection.from_pretrained(model, projection_dim=WIDTH)
    tokens = hf.AutoTokenizer.from_pretrained(model)(QUERY, return_tensors="pt")
    (vectors @ tower(**tokens).text_embeds[0]).topk(10)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the pictures and the cache, which later runs reuse")
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--count", type=int, default=250_000)
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    torch.set_grad_enabled(False)
    if not (folder / "workspace").exists():
        prepare(arguments.crosscap, folder, arguments.count)

    command = ["-C", str(folder / "workspace"), "search", QUERY, f"--set=encoder.image={folder / 'model'}"]
    command.append("--set=encoder.grid=1")
    crosscap(arguments.crosscap, *command)
    vectors = torch.randn(arguments.count, WIDTH)
    rounds = []
    for _ in range(3):
        start = time.perf_counter()
        answer = crosscap(arguments.crosscap, *command)["seconds"]
        rounds.append((answer, time.perf_counter() - start, peer_seconds(folder / "model", vectors)))
    answer, whole, peer = (statistics.median(values) for values in zip(*rounds, strict=True))
    print(f"loading the text tower and answering: {answer:.2f} s; transformers {peer:.2f} s")
    print(f"the whole command: {whole:.2f} s")


if __name__ == "__main__":
    main()
