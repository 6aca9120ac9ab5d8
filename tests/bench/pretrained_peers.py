"""The jobs of pretrained_speed.py as transformers and PEFT do them, in bf16 where the processor has it.

Each prints one JSON object. Its time takes in loading the model, but not importing modules.
"""

import argparse
import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import peft
import torch
from encoder_peers import read_picture
from measuring import HAS_BF16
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

Item = TypeVar("Item")
Request = dict[str, Any]
TYPE = torch.bfloat16 if HAS_BF16 else torch.float32
PREFIX_SCALE = 0.05


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[first : first + size] for first in range(0, len(items), size))


def least_cosine(request: Request, vectors: list[torch.Tensor]) -> dict[str, Any]:
    ours = torch.from_numpy(np.load(request["ours"]))
    return {"least_cosine": float(torch.cosine_similarity(ours, torch.cat(vectors).float()).min())}


def pictures(request: Request) -> dict[str, Any]:
    processor = AutoImageProcessor.from_pretrained(request["model"])
    network = SiglipVisionModel.from_pretrained(request["model"], dtype=TYPE)
    vectors = []
    for files in batches(request["rows"], request["batch"]):
        pixels = processor([read_picture(Path(file)) for file in files], return_tensors="pt").pixel_values
        vectors.append(network(pixels.to(TYPE)).pooler_output)
    return least_cosine(request, vectors)


def sentences(request: Request) -> dict[str, Any]:
    tokenizer = AutoTokenizer.from_pretrained(request["model"])
    network = SiglipTextModel.from_pretrained(request["model"], dtype=TYPE)
    vectors = []
    for texts in batches(request["rows"], request["batch"]):
        ids = tokenizer(texts, padding="max_length", truncation=True, return_tensors="pt").input_ids
        vectors.append(network(ids).pooler_output)
    return least_cosine(request, vectors)


def step(request: Request) -> dict[str, Any]:
    """The seconds of one step of `prefix`, with logits only from the colon on."""
    settings = request["settings"]
    tokenizer = AutoTokenizer.from_pretrained(settings["prefix.language_model"])
    tokenizer.pad_token = tokenizer.eos_token
    rank = settings["prefix.lora_rank"]
    lora = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=["c_attn", "c_proj"], fan_in_fan_out=True)
    network = peft.get_peft_model(GPT2LMHeadModel.from_pretrained(settings["prefix.language_model"]), lora).eval()
    width, each = network.config.n_embd, settings["train.captions_per_image"]
    mapper = torch.nn.Linear(request["feature_width"], settings["prefix.tokens"] * width)
    soft = torch.nn.Parameter(torch.randn(1, settings["prefix.soft_tokens"], width) / 10)
    trained = [soft, *mapper.parameters(), *(weight for weight in network.parameters() if weight.requires_grad)]
    optimizer = torch.optim.AdamW(trained, settings["train.rate"], fused=True)
    chooser, times = random.Random(1), []
    for _ in range(request["warm"] + request["timed"] + 1):
        times.append(time.perf_counter())
        chosen = chooser.sample(request["captions"], settings["train.images"] * each)
        text = tokenizer([f": {caption}{tokenizer.eos_token}" for caption in chosen], padding=True, return_tensors="pt")
        with torch.enable_grad(), torch.autocast("cpu", enabled=HAS_BF16):
            prefix = PREFIX_SCALE * mapper(torch.randn(settings["train.images"], mapper.in_features))
            words = network.get_input_embeddings()(text.input_ids[:, :-1])
            prompt = [soft.expand(len(chosen), -1, -1), prefix.unflatten(1, (-1, width)).repeat_interleave(each, 0)]
            inputs = torch.cat([*prompt, words], 1)
            logits = network(inputs_embeds=inputs, logits_to_keep=words.size(1), use_cache=False).logits
            wanted = text.input_ids.masked_fill(text.attention_mask == 0, -100)[:, 1:]
            torch.nn.functional.cross_entropy(logits.flatten(0, 1), wanted.flatten()).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimizer.step()
        optimizer.zero_grad()
    return {"seconds": (times[-1] - times[request["warm"]]) / request["timed"]}


def beam(request: Request) -> dict[str, Any]:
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
    network.to(TYPE)
    standard = (torch.from_numpy(np.load(request["pooled"])) - own["encoder_mean"]) / own["encoder_deviation"]
    prefixes = PREFIX_SCALE * torch.nn.functional.linear(standard, own["encoder_mapper.weight"], own["encoder_mapper.bias"])
    captions = []
    for prefix in prefixes.unflatten(1, (-1, colon.size(2))).split(request["batch"]):
        inputs = torch.cat([own["soft_prompt"].expand(len(prefix), -1, -1), prefix, colon.expand(len(prefix), -1, -1)], 1)
        tokens = network.generate(
            inputs_embeds=inputs.to(TYPE), attention_mask=torch.ones(inputs.shape[:2], dtype=torch.long),
            num_beams=settings["decode.beam"], length_penalty=settings["decode.length_penalty"], early_stopping=True,
            no_repeat_ngram_size=3, max_new_tokens=request["most_tokens"], pad_token_id=tokenizer.eos_token_id)
        captions += tokenizer.batch_decode(tokens, skip_special_tokens=True)
    return {"captions": [caption.strip() for caption in captions]}


def vlm(request: Request) -> dict[str, Any]:
    settings = request["settings"]
    processor = AutoProcessor.from_pretrained(settings["vlm.model"], do_image_splitting=False)
    network = Idefics3ForConditionalGeneration.from_pretrained(settings["vlm.model"], dtype=TYPE)
    message = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": settings["vlm.prompt"]}]}
    text = processor.apply_chat_template([message], add_generation_prompt=True)
    captions = []
    for files in batches(request["rows"], request["batch"]):
        images = [[read_picture(Path(file))] for file in files]
        inputs = processor(text=[text] * len(files), images=images, return_tensors="pt").to(TYPE)
        tokens = network.generate(**inputs, do_sample=False, max_new_tokens=request["most_tokens"])
        captions += processor.batch_decode(tokens[:, inputs.input_ids.size(1) :], skip_special_tokens=True)
    return {"captions": [caption.strip() for caption in captions]}


def main() -> None:
    jobs: dict[str, Callable[[Request], dict[str, Any]]] = {
        job.__name__: job for job in (pictures, sentences, step, beam, vlm)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=list(jobs))
    parser.add_argument("request", type=Path, help="a JSON file")
    options = parser.parse_args()
    torch.set_grad_enabled(False)
    start = time.perf_counter()
    result = jobs[options.job](json.loads(options.request.read_bytes()))
    print(json.dumps({"seconds": time.perf_counter() - start} | result))


if __name__ == "__main__":
    main()
