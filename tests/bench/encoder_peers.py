"""The encoders as transformers and timm run them, for the scripts that compare Crosscap with those."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image, ImageOps
from transformers.utils import cached_file

Preprocess = Callable[[Image.Image], torch.Tensor]
Network = Callable[[torch.Tensor], torch.Tensor]


def model_json(model: str, name: str) -> dict[str, Any]:
    """One of a model's files; empty if it has none."""
    try:
        file = cached_file(model, name)
    except OSError:
        return {}
    return dict(json.loads(Path(file).read_text())) if file else {}


def image_encoder(model: str) -> tuple[Preprocess, Network]:
    """The model's own preprocessing, and its trunk, which gives maps of [images, width, side, side]."""
    if "architecture" in model_json(model, "config.json"):
        import timm

        trunk = timm.create_model(
            ("local-dir:" if Path(model).is_dir() else "hf-hub:") + model, pretrained=True
        ).eval()
        return timm.data.create_transform(
            **timm.data.resolve_model_data_config(trunk)
        ), trunk.forward_features

    processor = transformers.AutoImageProcessor.from_pretrained(model)
    network = transformers.AutoModel.from_pretrained(model, dtype=torch.float32).eval()

    def maps(pixels: torch.Tensor) -> torch.Tensor:
        states: torch.Tensor = network(pixels).last_hidden_state
        if states.dim() == 4:
            return states
        side = round((states.size(1) - 1) ** 0.5)
        return states[:, 1:].transpose(1, 2).unflatten(2, (side, side))

    return lambda picture: processor(picture, return_tensors="pt").pixel_values[0], maps


def read_picture(file: Path) -> Image.Image:
    return ImageOps.exif_transpose(Image.open(file)).convert("RGB")


def sentence_vectors(model: str, texts: Sequence[str]) -> torch.Tensor:
    """The mean of the last layer's tokens, of length 1, as sentence-transformers pools these models."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    network = transformers.AutoModel.from_pretrained(model, dtype=torch.float32).eval().requires_grad_(False)
    longest = model_json(model, "sentence_bert_config.json").get(
        "max_seq_length", network.config.max_position_embeddings
    )
    means = [
        network(
            **tokenizer(text, truncation=True, max_length=longest, return_tensors="pt")
        ).last_hidden_state.mean(1)
        for text in texts
    ]
    return torch.nn.functional.normalize(torch.cat(means))


class JointModel:
    """SigLIP, SigLIP 2 or CLIP, as its model card says to run it."""

    def __init__(self, model: str) -> None:
        self.processor = transformers.AutoImageProcessor.from_pretrained(model)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(model, split_special_tokens=True)
        self.network = transformers.AutoModel.from_pretrained(model, dtype=torch.float32).eval().requires_grad_(False)

    def pictures(self, files: Sequence[Path]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Their feature maps, pooled vectors and joint vectors."""
        pixels = self.processor([read_picture(file) for file in files], return_tensors="pt").pixel_values
        output = self.network.vision_model(pixel_values=pixels)
        side = int(output.last_hidden_state.size(1) ** 0.5)
        maps = output.last_hidden_state[:, -side * side :].transpose(1, 2).unflatten(2, (side, side))
        project = getattr(self.network, "visual_projection", torch.nn.Identity())
        return maps, output.pooler_output, torch.nn.functional.normalize(project(output.pooler_output))

    def token_ids(self, text: str) -> list[int]:
        length = self.network.config.text_config.max_position_embeddings
        padding = False if self.network.config.model_type == "clip" else "max_length"
        # SigLIP 2's files name a tokenizer that does not lower the text itself.
        lowered = "".join(letter.lower() for letter in text) if "Gemma" in type(self.tokenizer).__name__ else text
        return list(self.tokenizer(lowered, padding=padding, truncation=True, max_length=length).input_ids)

    def sentences(self, texts: Sequence[str]) -> torch.Tensor:
        project = getattr(self.network, "text_projection", torch.nn.Identity())
        pooled = [self.network.text_model(torch.tensor([self.token_ids(text)])).pooler_output for text in texts]
        return torch.nn.functional.normalize(project(torch.cat(pooled)))
