"""The jobs of pretrained_speed.py as transformers and PEFT do them."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import peer_jobs
import peft
import torch
from decoder_peers import VisionLanguageModel
from encoder_peers import read_picture
from measuring import HAS_BF16
from peer_jobs import Batch, Request
from safetensors.torch import load_file
from transformers import (
    AutoImageProcessor,
    AutoProcessor,
    AutoTokenizer,
    GPT2LMHeadModel,
    Idefics3ForConditionalGeneration,
    SiglipTextModel,
    SiglipVisionModel,
)

TYPES = {"fp32": torch.float32, "bf16": torch.bfloat16}
PREFIX_SCALE = 0.05


def pictures_through(request: Request, network: Callable[[Any], Any]) -> Batch:
    processor = AutoImageProcessor.from_pretrained(request["model"])
    return lambda files: list(
        network(processor([read_picture(Path(file)) for file in files], return_tensors="pt").pixel_values))


def sentences_through(request: Request, network: Callable[[Any], Any]) -> Batch:
    tokenizer = AutoTokenizer.from_pretrained(request["model"])
    return lambda texts: list(
        network(tokenizer(texts, padding="max_length", truncation=True, return_tensors="pt").input_ids))


def pictures(request: Request, precision: str) -> Batch:
    network = SiglipVisionModel.from_pretrained(request["model"], dtype=TYPES[precision])
    return pictures_through(request, lambda pixels: network(pixels.to(network.dtype)).pooler_output.float().numpy())


def sentences(request: Request, precision: str) -> Batch:
    network = SiglipTextModel.from_pretrained(request["model"], dtype=TYPES[precision])
    return sentences_through(request, lambda ids: network(ids).pooler_output.float().numpy())


def training(request: Request, precision: str, trained: list[Any], tokenizer: Any, logits: Callable[..., Any]) -> Batch:
    """One step for each row. `logits(ids)` reads a prompt and all but the last of the ids, which begin with a colon."""
    settings = request["settings"]
    optimizer = torch.optim.AdamW(trained, settings["train.rate"], fused=True)
    chooser = random.Random(1)

    def step(_: str) -> float:
        chosen = chooser.sample(request["captions"], settings["train.images"] * settings["train.captions_per_image"])
        text = tokenizer([f": {caption}{tokenizer.eos_token}" for caption in chosen], padding=True, return_tensors="pt")
        with torch.enable_grad(), torch.autocast("cpu", enabled=precision == "bf16"):
            wanted = text.input_ids.masked_fill(text.attention_mask == 0, -100)[:, 1:]
            loss = torch.nn.functional.cross_entropy(logits(text.input_ids[:, :-1]).flatten(0, 1), wanted.flatten())
            loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimizer.step()
        optimizer.zero_grad()
        return float(loss)

    return lambda rows: [step(row) for row in rows]


def after_prompt(network: Any, parts: Sequence[Any], ids: Any) -> Any:
    """The logits of `ids` alone. Each part of the prompt is for one image or for all."""
    prompt = [part.repeat_interleave(len(ids) // len(part), 0) for part in parts]
    inputs = torch.cat([*prompt, network.get_input_embeddings()(ids)], 1).to(network.dtype)
    return network(inputs_embeds=inputs, logits_to_keep=ids.size(1), use_cache=False).logits


def tuned_by_lora(network: Any, rank: int, modules: str | list[str], **options: Any) -> tuple[Any, list[Any]]:
    lora = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=modules, **options)
    tuned = peft.get_peft_model(network, lora).eval()
    return tuned, [weight for weight in tuned.parameters() if weight.requires_grad]


def prefix_step(request: Request, precision: str) -> Batch:
    settings = request["settings"]
    tokenizer = AutoTokenizer.from_pretrained(settings["prefix.language_model"])
    tokenizer.pad_token = tokenizer.eos_token
    frozen = GPT2LMHeadModel.from_pretrained(settings["prefix.language_model"], dtype=TYPES[precision])
    network, loras = tuned_by_lora(frozen, settings["prefix.lora_rank"], ["c_attn", "c_proj"], fan_in_fan_out=True)
    width = network.config.n_embd
    mapper = torch.nn.Linear(request["feature_width"], settings["prefix.tokens"] * width)
    soft = torch.nn.Parameter(torch.randn(1, settings["prefix.soft_tokens"], width) / 10)

    def logits(ids: Any) -> Any:
        prefix = PREFIX_SCALE * mapper(torch.randn(settings["train.images"], mapper.in_features))
        return after_prompt(network, [soft, prefix.unflatten(1, (-1, width))], ids)

    return training(request, precision, [soft, *mapper.parameters(), *loras], tokenizer, logits)


def chat_prompt(request: Request) -> tuple[Any, str]:
    settings = request["settings"]
    processor = AutoProcessor.from_pretrained(settings["vlm.model"], do_image_splitting=False)
    message = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": settings["vlm.prompt"]}]}
    return processor, processor.apply_chat_template([message], add_generation_prompt=True)


def vlm_step(request: Request, precision: str) -> Batch:
    """Cross-entropy alone, from image tokens that are at hand."""
    settings = request["settings"]
    processor, text = chat_prompt(request)
    prompt = processor(text=text, images=[np.zeros((64, 64, 3), np.uint8)], return_tensors="pt").input_ids[:, :-1]
    frozen = Idefics3ForConditionalGeneration.from_pretrained(settings["vlm.model"], dtype=TYPES[precision])
    network, loras = tuned_by_lora(frozen, settings["vlm.lora_rank"], r".*text_model.*\.([qkvo]|down)_proj")
    words = network.get_input_embeddings()(prompt)
    processor.tokenizer.padding_side = "right"

    def logits(ids: Any) -> Any:
        return after_prompt(network, [words + torch.randn(settings["train.images"], *words.shape[1:]) / 10], ids)

    return training(request, precision, loras, processor.tokenizer, logits)


def prefix_beam(request: Request, precision: str) -> Batch:
    """With the weights of a `prefix` run, whose LoRA is merged into the model."""
    settings = request["settings"]
    own = {name.removeprefix("captioner."): tensor for name, tensor in load_file(request["weights"]).items()}
    tokenizer = AutoTokenizer.from_pretrained(settings["prefix.language_model"])
    network = GPT2LMHeadModel.from_pretrained(settings["prefix.language_model"])
    for index, block in enumerate(network.transformer.h):
        sites = {"query_key_value": block.attn.c_attn, "attention_output": block.attn.c_proj, "contract": block.mlp.c_proj}
        for site, layer in sites.items():
            name = f"lora{index}_{site}"
            layer.weight += settings["prefix.lora_scale"] * (own[f"{name}.up"] @ own[f"{name}.down"]).t()
    colon = network.transformer.wte(torch.tensor([tokenizer.encode(":")]))
    network.to(TYPES[precision])
    standard = (torch.from_numpy(np.load(request["pooled"])) - own["encoder_mean"]) / own["encoder_deviation"]
    prefixes = PREFIX_SCALE * torch.nn.functional.linear(standard, own["encoder_mapper.weight"], own["encoder_mapper.bias"])
    prefix_of = dict(zip(request["rows"], prefixes.unflatten(1, (-1, colon.size(2))), strict=True))

    def batch(files: Sequence[str]) -> Any:
        inputs = torch.stack([torch.cat([own["soft_prompt"][0], prefix_of[file], colon[0]]) for file in files])
        tokens = network.generate(
            inputs_embeds=inputs.to(network.dtype), attention_mask=torch.ones(inputs.shape[:2], dtype=torch.long),
            num_beams=settings["decode.beam"], length_penalty=settings["decode.length_penalty"], early_stopping=True,
            no_repeat_ngram_size=3, max_new_tokens=request["most_tokens"], pad_token_id=tokenizer.eos_token_id)
        return tokenizer.batch_decode(tokens, skip_special_tokens=True)

    return batch


def captions_through(request: Request, network: Any, pixel_type: Any) -> Batch:
    processor, text = chat_prompt(request)
    search = {"num_beams": request["beams"], "early_stopping": True} if request["beams"] > 1 else {}

    def batch(files: Sequence[str]) -> Any:
        images = [[read_picture(Path(file))] for file in files]
        inputs = processor(text=[text] * len(files), images=images, return_tensors="pt").to(pixel_type)
        tokens = network.generate(**inputs, do_sample=False, max_new_tokens=request["most_tokens"], **search)
        return processor.batch_decode(tokens[:, inputs.input_ids.size(1) :], skip_special_tokens=True)

    return batch


def vlm(request: Request, precision: str) -> Batch:
    network = Idefics3ForConditionalGeneration.from_pretrained(request["settings"]["vlm.model"], dtype=TYPES[precision])
    if request["beams"] > 1:
        # Or else generate() would put each picture through the tower once for each beam.
        tower = network.model.get_image_features

        def once(pixel_values: Any, pixel_attention_mask: Any, **options: Any) -> Any:
            output = tower(pixel_values[:: request["beams"]], pixel_attention_mask[:: request["beams"]], **options)
            output.pooler_output = output.pooler_output.repeat_interleave(request["beams"], 0)
            return output

        network.model.get_image_features = once
    return captions_through(request, network, network.dtype)


def family(request: Request, precision: str) -> Batch:
    settings = request["settings"]
    peer = VisionLanguageModel(settings["vlm.model"], tiles=settings["vlm.tiles"], dtype=TYPES[precision])
    most = settings["decode.max_words"]
    return lambda files: peer.captions([Path(file) for file in files], settings["vlm.prompt"], max_new_tokens=most)


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    peer_jobs.main(
        {job.__name__: job for job in (pictures, sentences, prefix_step, prefix_beam, vlm_step, vlm, family)},
        lambda job: ["fp32"] if not HAS_BF16 else ["bf16"] if job == "family" else ["fp32", "bf16"])
