"""Writes tests/core/pretrained/models: a tiny model of each architecture, with random weights, as transformers or
timm saves it, and what that library computes with it. The tests compare with those values and need no Python.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import timm
import tokenizers
import torch
import transformers as hf
from decoder_peers import VisionLanguageModel
from encoder_peers import JointModel, image_encoder, read_picture, sentence_vectors
from PIL import Image

FOLDER = Path(__file__).resolve().parents[1] / "core" / "pretrained" / "models"
LAYERS: dict[str, Any] = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
WORD_PIECES = "[PAD] [UNK] [CLS] [SEP] [MASK] a the dog run cafe un ##s ##run ##n ##able . , ' ! 猫"
UNIGRAM_PIECES = "▁ ▁a ▁dog ▁dogs s ▁run run ▁un n able ▁A . , ▁The 猫 e"
TEXTS = [
    "A dog runs.",
    "The dogs' CAFÉ, unrunnable!",
    "猫 zebra\u00a0dog\u200b runs\tdogs",
    "",
    "a dog " * 30,
]


def randomised(network: torch.nn.Module) -> Any:
    """Fresh norms and biases are ones and zeros, which would hide a layer that ignores them."""
    for name, values in network.state_dict().items():
        if not values.is_floating_point():
            continue
        if values.dim() > 1:
            values.normal_(0, values[0].numel() ** -0.5)
        elif name.endswith(("weight", "running_var", "lambda1")):
            values.uniform_(0.5, 1.5)
        else:
            values.normal_(0, 0.2)
    return network


def save_image_models() -> list[str]:
    cropped = hf.ConvNextImageProcessor(size={"shortest_edge": 32}, crop_pct=0.875, resample=3)
    bottleneck = hf.ResNetConfig(embedding_size=8, hidden_sizes=[16, 32], depths=[2, 1])
    basic = hf.ResNetConfig(embedding_size=8, hidden_sizes=[8, 12], depths=[2, 1], layer_type="basic")
    vit = hf.ViTConfig(**LAYERS, intermediate_size=24, image_size=32, patch_size=8)
    dino = hf.Dinov2Config(**LAYERS, mlp_ratio=2, image_size=42, patch_size=7)
    dino_crop = hf.BitImageProcessor(size={"shortest_edge": 32}, crop_size={"height": 28, "width": 28})
    dino_crop.image_mean, dino_crop.image_std = [0.4, 0.5, 0.6], [0.2, 0.3, 0.4]
    models = {
        "resnet-bottleneck": (hf.ResNetForImageClassification(bottleneck), cropped),
        "resnet-basic": (hf.ResNetModel(basic), cropped),
        "vit": (hf.ViTModel(vit), hf.ViTImageProcessor(size={"height": 32, "width": 32})),
        "dinov2": (hf.Dinov2Model(dino), dino_crop),
    }
    for name, (network, processor) in models.items():
        randomised(network).save_pretrained(FOLDER / name)
        processor.save_pretrained(FOLDER / name)

    shape = {"channels": (4, 4, 4, 8), "layers": (1, 2, 1, 1)}
    trunk = timm.create_model(
        "resnet18", num_classes=2, pretrained_cfg_overlay={"input_size": (3, 64, 64)}, **shape
    )
    timm.models._hub.save_for_hf(
        randomised(trunk), FOLDER / "resnet-timm", model_args=shape, safe_serialization=True
    )
    return [*models, "resnet-timm"]


def save_sentence_models() -> list[str]:
    pieces = WORD_PIECES.split()
    word_piece = hf.BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})

    markers = ["<s>", "<pad>", "</s>", "<unk>"]
    pieces = UNIGRAM_PIECES.split()
    scored = [(marker, 0.0) for marker in markers] + [
        (piece, -2 - rank / 3) for rank, piece in enumerate(pieces)
    ]
    unigram = tokenizers.Tokenizer(tokenizers.models.Unigram(scored, unk_id=3))
    unigram.normalizer = tokenizers.normalizers.Sequence(
        [tokenizers.normalizers.Nmt(), tokenizers.normalizers.NFKC()]
    )
    unigram.pre_tokenizer = tokenizers.pre_tokenizers.Sequence(
        [tokenizers.pre_tokenizers.WhitespaceSplit(), tokenizers.pre_tokenizers.Metaspace()]
    )
    unigram.post_processor = tokenizers.processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )

    models = {"bert": word_piece, "bert-unigram": hf.PreTrainedTokenizerFast(tokenizer_object=unigram)}
    for name, tokenizer in models.items():
        config = hf.BertConfig(**LAYERS, intermediate_size=24, vocab_size=20, max_position_embeddings=24)
        randomised(hf.BertModel(config)).save_pretrained(FOLDER / name)
        tokenizer.save_pretrained(FOLDER / name)
    return list(models)


def rounded(values: torch.Tensor) -> list[float]:
    return [round(value, 6) for value in values.flatten().tolist()]


def save_pretrained_outputs() -> None:
    """For the test of the default models with their real weights."""
    preprocess, network = image_encoder("microsoft/resnet-50")
    pooled = network(preprocess(read_picture(FOLDER / "picture.png"))[None]).mean((2, 3))
    vectors = sentence_vectors("sentence-transformers/all-MiniLM-L6-v2", TEXTS)
    expected: dict[str, Any] = {"pooled": rounded(pooled), "texts": TEXTS, "vectors": [rounded(row) for row in vectors]}
    siglip = JointModel("google/siglip-base-patch16-224")
    expected["siglip_picture"] = rounded(siglip.pictures([FOLDER / "picture.png"])[2])
    expected["siglip_texts"] = [rounded(row) for row in siglip.sentences(TEXTS[:2])]
    smolvlm = VisionLanguageModel("HuggingFaceTB/SmolVLM2-256M-Video-Instruct")
    prompt = "Write a short caption for this image in one sentence."
    expected["smolvlm_caption"] = smolvlm.captions([FOLDER / "picture.png"], prompt, max_new_tokens=100)[0]
    (FOLDER / "defaults.json").write_text(json.dumps(expected) + "\n")


def main() -> None:
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    FOLDER.mkdir(exist_ok=True)
    blots = np.random.default_rng(0).integers(40, 216, (6, 8, 3), dtype=np.uint8)
    Image.fromarray(blots).resize((75, 50), Image.Resampling.NEAREST).save(FOLDER / "picture.png")

    for name in save_image_models():
        preprocess, network = image_encoder(str(FOLDER / name))
        maps = network(preprocess(read_picture(FOLDER / "picture.png"))[None])
        regions = torch.nn.functional.adaptive_avg_pool2d(maps, 2).permute(0, 2, 3, 1)
        expected: dict[str, Any] = {"pooled": rounded(maps.mean((2, 3))), "regions": rounded(regions)}
        (FOLDER / name / "expected.json").write_text(json.dumps(expected) + "\n")
    for name in save_sentence_models():
        expected = {
            "texts": TEXTS,
            "vectors": [rounded(row) for row in sentence_vectors(str(FOLDER / name), TEXTS)],
        }
        (FOLDER / name / "expected.json").write_text(json.dumps(expected) + "\n")
    save_pretrained_outputs()


if __name__ == "__main__":
    main()
