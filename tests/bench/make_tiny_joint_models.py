"""Adds SigLIP, SigLIP 2 and CLIP to tests/core/pretrained/models, as make_tiny_encoders.py does the others."""

import contextlib
import json
import string
import tempfile
from pathlib import Path
from typing import Any

import sentencepiece
import tokenizers
import torch
import transformers as hf
from encoder_peers import JointModel
from make_tiny_encoders import FOLDER, LAYERS, TEXTS, randomised, rounded

CORPUS = [
    f"a {size} {colour} {thing} {place}."
    for size in ("small", "large")
    for colour in ("red", "green", "blue", "yellow")
    for thing in ("dog runs", "circle", "square", "bird's nest")
    for place in ("on the grass", "in a café")
] + [" ".join(string.ascii_lowercase)]
SAMPLES = [*TEXTS, "  A  RED\ncircle -- it's 42 ", "</s> <eos> <|endoftext|> cafe\u0301 🐕"]
TEXT: dict[str, Any] = {**LAYERS, "intermediate_size": 24, "max_position_embeddings": 24}
VISION: dict[str, Any] = {**LAYERS, "intermediate_size": 24, "image_size": 32, "patch_size": 8}


def save_siglip(name: str, pieces_file: str, tokenizer: dict[str, Any], **training: Any) -> None:
    folder = FOLDER / name
    folder.mkdir(exist_ok=True)
    with (folder / pieces_file).open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(CORPUS), model_writer=file, character_coverage=1, minloglevel=2, **training
        )
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer) + "\n")
    text = {**TEXT, "vocab_size": training["vocab_size"], "bos_token_id": None, "eos_token_id": 1}
    network = randomised(hf.SiglipModel(hf.SiglipConfig(text_config=text, vision_config=VISION)))
    network.logit_scale.fill_(2)
    network.logit_bias.fill_(-3)
    network.save_pretrained(folder)
    hf.SiglipImageProcessor(size={"height": 32, "width": 32}).save_pretrained(folder)


def save_clip() -> None:
    letters = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    merges = [("d", "o"), ("do", "g</w>"), ("u", "n"), ("r", "un"), ("run", "s</w>"), ("e", "d</w>"), ("Ã", "©</w>")]
    pieces = [*letters, *(letter + "</w>" for letter in letters), *map("".join, merges)]
    pieces += ["<|startoftext|>", "<|endoftext|>"]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    hf.CLIPTokenizer(vocab=vocabulary, merges=merges).save_pretrained(FOLDER / "clip")
    # The end id is as wrong as in OpenAI's files.
    text = {**TEXT, "vocab_size": len(pieces), "bos_token_id": 0, "eos_token_id": 2}
    network = hf.CLIPModel(hf.CLIPConfig(text_config=text, vision_config=VISION, projection_dim=12))
    randomised(network).save_pretrained(FOLDER / "clip", max_shard_size="40KB")
    hf.CLIPImageProcessor(size={"shortest_edge": 32}, crop_size=32).save_pretrained(FOLDER / "clip")


def main() -> None:
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    ids = {"pad_id": 0, "eos_id": 1, "vocab_size": 46, "bos_id": -1, "unk_id": 2}
    # Of the real model's large table of rules, the one that transformers relies on.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("rules.tsv").write_text("2581\t20\n")
        save_siglip(
            "siglip", "spiece.model", {"tokenizer_class": "SiglipTokenizer"}, normalization_rule_tsv="rules.tsv", **ids
        )
    save_siglip(
        "siglip2",
        "tokenizer.model",
        {"tokenizer_class": "GemmaTokenizer", "add_bos_token": False, "add_eos_token": True, "padding_side": "right"},
        **(ids | {"vocab_size": 330, "bos_id": 2, "unk_id": 3}),
        **{f"{marker}_piece": f"<{marker}>" for marker in ("pad", "eos", "bos", "unk")},
        model_type="bpe",
        byte_fallback=True,
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        normalization_rule_name="identity",
    )
    save_clip()
    for name in ("siglip", "siglip2", "clip"):
        model = JointModel(str(FOLDER / name))
        maps, pooled, joint = model.pictures([FOLDER / "picture.png"])
        expected = {
            "regions": rounded(torch.nn.functional.adaptive_avg_pool2d(maps, 2).permute(0, 2, 3, 1)),
            "pooled": rounded(pooled),
            "joint": rounded(joint),
            "texts": SAMPLES,
            "vectors": [rounded(row) for row in model.sentences(SAMPLES)],
        }
        (FOLDER / name / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
