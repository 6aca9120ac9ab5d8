"""SmolVLM as transformers runs it, on one tile a picture."""

from pathlib import Path
from typing import Any

import torch
import transformers as hf
from PIL import Image


class VisionLanguageModel:
    def __init__(self, name: str, adapter: Path | None = None) -> None:
        self.processor: Any = hf.AutoProcessor.from_pretrained(name, do_image_splitting=False)
        self.network: Any = hf.AutoModelForImageTextToText.from_pretrained(name, dtype=torch.float32)
        if adapter is not None:
            import peft

            self.network = peft.PeftModel.from_pretrained(self.network, adapter)

    def inputs(self, picture: Path, prompt: str) -> Any:
        message = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": prompt}]}
        text = self.processor.apply_chat_template([message], add_generation_prompt=True)
        return self.processor(text=text, images=[Image.open(picture).convert("RGB")], return_tensors="pt")

    def caption(self, picture: Path, prompt: str, most_tokens: int) -> str:
        inputs = self.inputs(picture, prompt)
        tokens = self.network.generate(**inputs, do_sample=False, max_new_tokens=most_tokens)
        return str(self.processor.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)).strip()
