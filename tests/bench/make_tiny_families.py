"""Adds SmolVLM2, Florence-2, Qwen3-VL, Llama 3, Qwen2 and Qwen3 to tests/core/pretrained/models.

Each is tiny and random, but has the options of the real model's configuration.
"""

import json
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers as hf
from decoder_peers import VisionLanguageModel
from make_tiny_decoders import LLAMA, MARKERS, PROMPT, TEMPLATE, decisive, save_language_model, trained_tokenizer
from make_tiny_encoders import FOLDER
from PIL import Image
from safetensors.torch import save_file

SHAPES = {"wide.png": (150, 52), "tall.png": (20, 36), "strip.png": (700, 300)}
ANSWER = "a red dog"
SAID_TOKENS = 12
PIXEL_STRIDE = 97
SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}%s| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN_MARKERS = ["<|endoftext|>", "<|im_start|>", "<|vision_start|>", "<|vision_end|>", "<|image_pad|>"]
QWEN_MARKERS += ["<|video_pad|>", "<|im_end|>"]
QWEN_TEMPLATE = (
    "<|im_start|>user\n<|vision_start|><|image_pad|><|vision_end|>{{ messages[0]['content'][1]['text'] }}<|im_end|>\n"
    "<|im_start|>assistant{{ '\\n' }}"
)


def split_tokenizer(markers: list[str], llama3: bool) -> Any:
    """Of Llama 3, or else of Qwen."""
    steps = tokenizers.pre_tokenizers
    stored = json.loads(trained_tokenizer(markers, split_digits=False).backend_tokenizer.to_str())
    if llama3:
        stored["model"]["vocab"]["RED"] = len(stored["model"]["vocab"])  # no merge leads to it
        stored["model"]["ignore_merges"] = True
    pieces = tokenizers.Tokenizer.from_str(json.dumps(stored))
    words = steps.Split(tokenizers.Regex(SPLIT % ("{1,3}" if llama3 else "")), "isolated")
    pieces.pre_tokenizer = steps.Sequence([words, steps.ByteLevel(add_prefix_space=False, use_regex=False)])
    if llama3:
        opening = tokenizers.processors.TemplateProcessing(f"{markers[0]} $A", special_tokens=[(markers[0], 0)])
        pieces.post_processor = tokenizers.processors.Sequence([tokenizers.processors.ByteLevel(), opening])
    else:
        pieces.normalizer = tokenizers.normalizers.NFC()
        pieces.add_tokens([tokenizers.AddedToken("<think>", normalized=False)])
    return hf.PreTrainedTokenizerFast(tokenizer_object=pieces, eos_token=markers[-1], pad_token=markers[0])


def save_language_models() -> None:
    tokenizer = split_tokenizer(["<|begin_of_text|>", "<|end_of_text|>"], llama3=True)
    sizes = LLAMA | {"vocab_size": len(tokenizer), "eos_token_id": 1, "head_dim": 16, "tie_word_embeddings": True}
    scaled = {"rope_theta": 50.0, "factor": 8.0, "original_max_position_embeddings": 40}
    llama3 = scaled | {"rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0}
    save_language_model("llama3", hf.LlamaForCausalLM(hf.LlamaConfig(**sizes | {"rope_parameters": llama3})), tokenizer)
    tokenizer = split_tokenizer(QWEN_MARKERS, llama3=False)
    sizes |= {"vocab_size": len(tokenizer) + 5, "eos_token_id": tokenizer.eos_token_id}
    linear = {"rope_parameters": {"rope_type": "linear", "rope_theta": 50.0, "factor": 2.0}}
    save_language_model("qwen2", hf.Qwen2ForCausalLM(hf.Qwen2Config(**sizes | linear)), tokenizer)
    yarn = {"rope_parameters": scaled | {"rope_type": "yarn"}, "max_position_embeddings": 320}
    save_language_model("qwen3", hf.Qwen3ForCausalLM(hf.Qwen3Config(**sizes | yarn)), tokenizer)


def smolvlm2() -> tuple[Any, Any]:
    """As the 2.2B: the patches do not fill a tile, and nine make a token. One marker is spelt out, as in the first."""
    tiles = [f"<row_{row}_col_{column}>" for row in (1, 2, 3) for column in (1, 2, 3) if (row, column) != (1, 2)]
    markers = [*tiles, "<video>", *MARKERS]
    stored = json.loads(trained_tokenizer(markers, split_digits=True).backend_tokenizer.to_str())
    stored["model"]["vocab"]["ĊĊ"] = len(stored["model"]["vocab"])
    stored["model"]["merges"].append(["Ċ", "Ċ"])
    pieces = tokenizers.Tokenizer.from_str(json.dumps(stored))
    tokenizer = hf.PreTrainedTokenizerFast(tokenizer_object=pieces, eos_token=markers[-1], pad_token="<video>")
    vision = {"hidden_size": 18, "intermediate_size": 22, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = hf.SmolVLMConfig(
        vision_config=vision | {"image_size": 32, "patch_size": 5},
        text_config=LLAMA | {"model_type": "llama", "vocab_size": len(tokenizer), "eos_token_id": len(markers) - 1},
        image_token_id=markers.index("<image>"),
        pad_token_id=0,
        scale_factor=3,
    )
    pictures = hf.SmolVLMImageProcessor(size={"longest_edge": 96}, max_image_size={"longest_edge": 32})
    processor = hf.SmolVLMProcessor(pictures, tokenizer, hf.SmolVLMVideoProcessor(), 4, TEMPLATE)
    return hf.SmolVLMForConditionalGeneration(config), processor


def florence2() -> tuple[Any, Any]:
    tokenizer = trained_tokenizer(["<s>", "<pad>", "</s>", "<unk>", "<loc_0>", "<image>"], split_digits=False)
    names = {"bos_token": "<s>", "eos_token": "</s>", "pad_token": "<pad>"}
    tokenizer = hf.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer.backend_tokenizer, extra_special_tokens={"image_token": "<image>"}, **names
    )
    vision = {"depths": [1, 1, 2, 1], "embed_dim": [4, 8, 12, 16], "num_heads": [1, 2, 3, 2], "window_size": 4}
    vision |= {"num_groups": [1, 2, 2, 4], "projection_dim": 12, "mlp_ratio": 2.0, "max_temporal_embeddings": 2}
    vision["dim_embed"] = vision["embed_dim"]  # the published files keep this key of the older layout
    text: dict[str, Any] = {"model_type": "bart", "d_model": 12, "vocab_size": len(tokenizer) + 7}
    for half in ("encoder", "decoder"):
        text |= {f"{half}_layers": 2, f"{half}_attention_heads": 2, f"{half}_ffn_dim": 20}
    text["max_position_embeddings"] = 256
    network = hf.Florence2ForConditionalGeneration(
        hf.Florence2Config(vision_config=vision, text_config=text, image_token_id=tokenizer.image_token_id)
    )
    network.generation_config.update(no_repeat_ngram_size=3, forced_bos_token_id=0, num_beams=3)
    levels = {"image_mean": [0.485, 0.456, 0.406], "image_std": [0.229, 0.224, 0.225]}
    pictures = hf.CLIPImageProcessor(size={"height": 96, "width": 96}, do_center_crop=False, **levels)
    pictures.image_seq_length = 10
    return network, hf.Florence2Processor(pictures, tokenizer)


def qwen3_vl() -> tuple[Any, Any]:
    tokenizer = split_tokenizer(QWEN_MARKERS, llama3=False)
    vision = {"depth": 3, "hidden_size": 16, "intermediate_size": 24, "num_heads": 2, "patch_size": 4}
    vision |= {"out_hidden_size": 12, "num_position_embeddings": 36}
    rotary = {"rope_type": "default", "rope_theta": 50.0, "mrope_section": [4, 2, 2], "mrope_interleaved": True}
    text = LLAMA | {"vocab_size": len(tokenizer) + 5, "head_dim": 16, "rope_parameters": rotary}
    config = hf.Qwen3VLConfig(
        vision_config={**vision, "deepstack_visual_indexes": [0, 1]},
        text_config=text | {"num_hidden_layers": 3, "eos_token_id": tokenizer.eos_token_id},
        tie_word_embeddings=True,
        **{f"{name}_token_id": 2 + at for at, name in enumerate(("vision_start", "vision_end", "image", "video"))},
    )
    levels = {"image_mean": [0.5] * 3, "image_std": [0.5] * 3, "patch_size": 4}
    pictures = hf.Qwen2VLImageProcessor(size={"shortest_edge": 1024, "longest_edge": 2**24}, **levels)
    processor = hf.Qwen3VLProcessor(pictures, tokenizer, hf.Qwen3VLVideoProcessor(), QWEN_TEMPLATE)
    return hf.Qwen3VLForConditionalGeneration(config), processor


def pixels_of(inputs: Any) -> torch.Tensor:
    """As [views, 3, height, width] would be, flattened."""
    pixels: torch.Tensor = inputs["pixel_values"]
    if "image_grid_thw" in inputs:
        _, rows, columns = inputs["image_grid_thw"][0].tolist()
        squares = pixels.view(rows // 2, columns // 2, 2, 2, 3, 2, 4, 4)[:, :, :, :, :, 0]
        pixels = squares.permute(4, 0, 2, 5, 1, 3, 6)
    return pixels.flatten()


def answer_logits(peer: VisionLanguageModel, inputs: Any, answer: torch.Tensor) -> torch.Tensor:
    """Those that predict each token of the answer."""
    if peer.family == "florence2":
        more = {"decoder_input_ids": torch.cat([torch.tensor([2, 0]), answer[:-1]])[None]}
    else:
        filling = {"input_ids": answer[:-1], "attention_mask": 1 + 0 * answer[:-1], "mm_token_type_ids": 0 * answer[:-1]}
        more = {key: torch.cat([inputs[key], tail[None]], 1) for key, tail in filling.items() if key in inputs}
    logits: torch.Tensor = peer.network(**{**inputs, **more}).logits[0, -len(answer) :]
    return logits


def write_expected(folder: Path, tiles: str) -> None:
    """For each picture alone. The gradient is of the sum of the answer's log probability, over all pictures."""
    peer = VisionLanguageModel(str(folder), tiles=tiles)
    tokenizer = peer.processor.tokenizer
    end = tokenizer.eos_token_id
    answer = torch.tensor([*tokenizer.encode((" " if peer.family == "smolvlm" else "") + ANSWER), end])
    # With no word begun and no end, the two decoders stop at the same length.
    spaced = [token for token in range(len(tokenizer)) if tokenizer.decode([token]).startswith(" ")]
    decoding: dict[str, Any] = {"max_new_tokens": SAID_TOKENS, "banned": [*spaced, end]}
    expected: dict[str, torch.Tensor] = {}
    for name in SHAPES:
        inputs = peer.inputs([FOLDER / name], PROMPT)
        with torch.enable_grad():
            logits = answer_logits(peer, inputs, answer)
            logs = logits.index_fill(1, torch.tensor(peer.unsaid()), -torch.inf).log_softmax(1)
            torch.autograd.backward(logs.gather(1, answer[:, None]).sum())
        expected |= {
            f"{name}/pixels": pixels_of(inputs)[::PIXEL_STRIDE],
            f"{name}/ids": inputs["input_ids"][0],
            f"{name}/logits": logits[-1].detach(),
            f"{name}/greedy": peer.answers(inputs, **decoding)[0],
            f"{name}/beams": peer.answers(inputs, **decoding, num_beams=3, num_return_sequences=3),
        }
    for name, layer in peer.network.model.named_modules():
        first_of_text = ".layers.0." in name and "vision" not in name
        connector = name.endswith(("modality_projection.proj", "image_projection", "visual.merger.linear_fc2"))
        if isinstance(layer, torch.nn.Linear) and (first_of_text or connector) and layer.weight.grad is not None:
            expected[name] = layer.weight.grad
    save_file({name: values.contiguous() for name, values in expected.items()}, folder / "expected.safetensors")


def main() -> None:
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    for name, size in SHAPES.items():
        Image.open(FOLDER / "picture.png").convert("RGB").resize(size, Image.Resampling.NEAREST).save(FOLDER / name)
    save_language_models()
    for name, make, tiles in (("smolvlm2", smolvlm2, "all"), ("florence2", florence2, "1"), ("qwen3-vl", qwen3_vl, "1")):
        network, processor = make()
        decisive(network).save_pretrained(FOLDER / name)
        processor.save_pretrained(FOLDER / name)
        write_expected(FOLDER / name, tiles)


if __name__ == "__main__":
    main()
