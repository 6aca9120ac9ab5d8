"""Saves Florence-2-base and Qwen3-VL-2B with random weights, for their memory and speed. It needs no download.

The sizes are those of the published configurations. The tokenizers have the real number of tokens, but made-up ones.
"""

import argparse
import itertools
import json
import string
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers as hf
from make_tiny_families import florence2, qwen3_vl

FLORENCE: dict[str, Any] = {
    "vision_config": {"projection_dim": 768},
    "text_config": {"model_type": "bart", "d_model": 768, "vocab_size": 51328, "max_position_embeddings": 1024}
    | {f"{half}_layers": 6 for half in ("encoder", "decoder")}
    | {f"{half}_attention_heads": 12 for half in ("encoder", "decoder")}
    | {f"{half}_ffn_dim": 3072 for half in ("encoder", "decoder")},
}
QWEN: dict[str, Any] = {
    "vision_config": {"depth": 24, "hidden_size": 1024, "intermediate_size": 4096, "out_hidden_size": 2048}
    | {"deepstack_visual_indexes": [5, 11, 17]},
    "text_config": {"hidden_size": 2048, "intermediate_size": 6144, "num_hidden_layers": 28}
    | {"num_attention_heads": 16, "num_key_value_heads": 8, "max_position_embeddings": 262144}
    | {"rope_parameters": {"rope_type": "default", "rope_theta": 5e6, "mrope_section": [24, 20, 20]}},
    "tie_word_embeddings": True,
}


def fill_vocabulary(file: Path, size: int) -> None:
    """With words, so that a random model says one with nearly every token."""
    stored = json.loads(file.read_text())
    vocabulary = stored["model"]["vocab"]
    vocabulary |= {added["content"]: added["id"] for added in stored["added_tokens"]}
    for letters in itertools.product(string.ascii_lowercase, repeat=4):
        if len(vocabulary) < size:
            vocabulary.setdefault("Ġ" + "".join(letters), len(vocabulary))
    tokenizers.Tokenizer.from_str(json.dumps(stored)).save(str(file))


def save(folder: Path, tiny: Any, config: Any, processor: Any, dtype: torch.dtype) -> None:
    network = hf.AutoModelForImageTextToText.from_config(config, dtype=dtype)
    network.generation_config = tiny.generation_config
    network.save_pretrained(folder)
    processor.save_pretrained(folder)
    fill_vocabulary(folder / "tokenizer.json", config.text_config.vocab_size - 40)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    torch.manual_seed(0)

    tiny, processor = florence2()
    processor.image_processor.size.height = processor.image_processor.size.width = 768
    processor.image_processor.image_seq_length = 577
    florence = hf.Florence2Config(**FLORENCE, image_token_id=tiny.config.image_token_id)
    save(folder / "florence2-base", tiny, florence, processor, torch.float16)

    tiny, processor = qwen3_vl()
    processor.image_processor.patch_size = 16
    processor.image_processor.size.shortest_edge = 65536
    markers = {key: value for key, value in tiny.config.to_dict().items() if key.endswith("_token_id")}
    save(folder / "qwen3-vl-2b", tiny, hf.Qwen3VLConfig(**QWEN, **markers), processor, torch.bfloat16)


if __name__ == "__main__":
    main()
