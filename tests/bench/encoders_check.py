"""Checks `crosscap features` in fp32 against transformers and timm, from the same files and texts.

Fails if any vector's cosine with its peer's is below 0.9999. Needs torch, torchvision, transformers and timm.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from check_workspace import crosscap, make_workspace
from encoder_peers import JointModel, image_encoder, model_json, read_picture, sentence_vectors

LEAST_COSINE = 0.9999
JOINT_MODELS = ["google/siglip-base-patch16-224", "google/siglip2-base-patch16-224"]
IMAGE_MODELS = [
    *JOINT_MODELS,
    "microsoft/resnet-18",
    "microsoft/resnet-50",
    "timm/resnet18.a1_in1k",
    "timm/resnet50.a1_in1k",
    "google/vit-base-patch16-224",
    "facebook/dinov2-small",
]
SENTENCE_MODELS = [
    *JOINT_MODELS,
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-MiniLM-L12-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-cased",
]
TEXTS = [
    "A man riding a wave on top of a surfboard.",
    "  -- two  spaces,\nand a line break ",
    "this bird has a yellow-ish belly, brown wingbars & a short pointed bill",
    "Two dogs' owners don't agree: it's 3.5 m (11 ft) away!",
    "Un garçon près du café, naïve façade; Straße, İstanbul, Ångström",
    "一只猫坐在桌子上。 猫がテーブルの上にいる 고양이",
    "Кошка сидит на столе, η γάτα, قطة, बिल्ली",
    "a dog 🐕 with “curly quotes” — and an ellipsis… ½ ﬁsh",
    "petals\ufffd\ufffdthat are\u00a0white\u200b and\tpink",
    "pneumonoultramicroscopicsilicovolcanoconiosis " + "x" * 120,
    "a very long caption that goes on and on " * 70,
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, help="a folder of JPEG files")
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--count", type=int, default=8, help="how many of the pictures to use")
    parser.add_argument("--image-models", nargs="*", default=IMAGE_MODELS)
    parser.add_argument("--sentence-models", nargs="*", default=SENTENCE_MODELS)
    arguments = parser.parse_args()
    pictures = sorted(arguments.pictures.glob("*.jpg"))[: arguments.count]

    passed = True
    with tempfile.TemporaryDirectory() as scratch, torch.inference_mode():
        folder = Path(scratch)
        workspace = make_workspace(arguments.crosscap, folder, pictures, TEXTS)
        jobs = [("image", model) for model in arguments.image_models]
        for kind, model in jobs + [("sentence", model) for model in arguments.sentence_models]:
            settings = ["--set", f"encoder.{kind}={model}", "--set", "precision=fp32", "--only", f"{kind}s"]
            crosscap(arguments.crosscap, "-C", workspace, "features", "--export", folder, *settings)
            ours = torch.from_numpy(np.load(folder / f"check.{kind}s.npy"))
            rows = json.loads((folder / f"check.{kind}s.json").read_text())["rows"]
            if model_json(model, "config.json").get("model_type") in ("siglip", "clip"):
                joint = JointModel(model)
                files = [arguments.pictures / name for name in rows]
                theirs = joint.pictures(files)[1] if kind == "image" else joint.sentences(rows)
            elif kind == "image":
                preprocess, network = image_encoder(model)
                pixels = torch.stack([preprocess(read_picture(arguments.pictures / name)) for name in rows])
                theirs = network(pixels).mean((2, 3))
            else:
                theirs = sentence_vectors(model, rows)
            least, row = torch.cosine_similarity(ours.double(), theirs.double()).min(0)
            good = bool(least >= LEAST_COSINE)
            verdict = "ok" if good else f"FAILED on {rows[int(row)][:40]!r}"
            print(f"{model}: least cosine {least:.7f} of {len(rows)}, {verdict}", flush=True)
            passed = passed and good
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
