"""A SmolVLM, a Florence-2 or a Qwen3-VL as transformers runs it, with the tiles that `vlm.tiles` gives."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers as hf
from PIL import Image

SHORT = "Write a short caption for this image in one sentence."
QWEN_TOKENS_OF_A_TILE = 256
ALL_TILES = 36


class VisionLanguageModel:
    def __init__(
        self, name: str, adapter: Path | None = None, tiles: str = "1", dtype: torch.dtype = torch.float32
    ) -> None:
        self.processor: Any = hf.AutoProcessor.from_pretrained(name)
        self.network: Any
        if adapter is None:
            self.network = hf.AutoModelForImageTextToText.from_pretrained(name, dtype=dtype)
        else:
            import peft

            self.network = peft.AutoPeftModel.from_pretrained(adapter, dtype=dtype)
        self.family: str = self.network.config.model_type
        pictures = self.processor.image_processor
        most = ALL_TILES if tiles == "all" else int(tiles)
        if self.family == "qwen3_vl":
            area = most * QWEN_TOKENS_OF_A_TILE * (pictures.patch_size * pictures.merge_size) ** 2
            pictures.size.longest_edge = min(pictures.size.longest_edge, area)
        elif self.family != "florence2" and most < ALL_TILES:
            pictures.do_image_splitting = math.isqrt(most) > 1
            if pictures.do_image_splitting:
                side = math.isqrt(most) * pictures.max_image_size["longest_edge"]
                pictures.size.longest_edge = min(pictures.size.longest_edge, side)

    def inputs(self, pictures: list[Path], prompt: str) -> Any:
        images = [Image.open(picture).convert("RGB") for picture in pictures]
        if self.family == "florence2":
            texts = ["<CAPTION>" if prompt == SHORT else prompt] * len(images)
            return self.processor(text=texts, images=images, return_tensors="pt").to(self.network.dtype)
        message = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": prompt}]}
        texts = [self.processor.apply_chat_template([message], add_generation_prompt=True)] * len(images)
        layout = {"padding": True, "padding_side": "left", "return_tensors": "pt"}
        return self.processor(text=texts, images=[[image] for image in images], **layout).to(self.network.dtype)

    def unsaid(self) -> list[int]:
        """Crosscap never says a special token but the end, nor a row that only pads the vocabulary."""
        tokenizer = self.processor.tokenizer
        ends = self.network.generation_config.eos_token_id
        end = ends[0] if isinstance(ends, list) else ends
        special = [token for token, added in tokenizer.added_tokens_decoder.items() if added.special and token != end]
        return [*special, *range(len(tokenizer), self.network.config.text_config.vocab_size)]

    def answers(self, inputs: Any, banned: Sequence[int] = (), **decoding: Any) -> torch.Tensor:
        """The tokens after the prompt."""
        tokenizer = self.processor.tokenizer
        decoding = {"do_sample": False, "num_beams": 1, "forced_eos_token_id": None, **decoding}
        lead = inputs["input_ids"]
        if self.family == "florence2":
            lead = torch.tensor([[tokenizer.eos_token_id, tokenizer.bos_token_id]] * len(lead))
            decoding |= {"decoder_input_ids": lead.to(self.network.device), "forced_bos_token_id": None}
        never = torch.tensor([*self.unsaid(), *banned], device=self.network.device)
        head = self.network.get_output_embeddings()
        with head.register_forward_hook(lambda _layer, _inputs, logits: logits.index_fill(-1, never, -torch.inf)):
            tokens: torch.Tensor = self.network.generate(**inputs.to(self.network.device), **decoding)
        return tokens[:, lead.shape[1] :]

    def captions(self, pictures: list[Path], prompt: str, **decoding: Any) -> list[str]:
        tokens = self.answers(self.inputs(pictures, prompt), **decoding)
        return [" ".join(text.split()) for text in self.processor.batch_decode(tokens, skip_special_tokens=True)]
