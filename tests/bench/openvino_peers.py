"""The jobs of pretrained_speed.py as OpenVINO does them. The trial converts the models, and keeps them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import nncf
import openvino
import peer_jobs
import torch
from measuring import HAS_BF16, IS_CAPPED, THREADS
from optimum.intel import OVModelForVisualCausalLM, OVWeightQuantizationConfig
from peer_jobs import Batch, Request
from pretrained_peers import captions_through, pictures_through, sentences_through
from transformers import SiglipTextModel, SiglipVisionModel

CALIBRATION_ROWS = 32
Through = Callable[[Request, Callable[[Any], Any]], Batch]


def settings_for(precision: str) -> dict[str, Any]:
    floats = "bf16" if HAS_BF16 and precision != "fp32" else "f32"
    # Rounding the inputs of int8 weights takes VNNI, and OpenVINO does not see that a cap has taken that away.
    rounding = {"DYNAMIC_QUANTIZATION_GROUP_SIZE": 0} if IS_CAPPED else {}
    return {"INFERENCE_PRECISION_HINT": floats, "INFERENCE_NUM_THREADS": THREADS, **rounding}


class Pooled(torch.nn.Module):
    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, inputs: Any) -> Any:
        return self.tower(inputs).pooler_output


def tower(request: Request, precision: str, kind: Any, through: Through) -> Batch:
    file = Path(request["converted"]) / f"{kind.__name__}-{precision if 'int8' in precision else 'floats'}.xml"
    if not file.exists():
        inputs = [row[None] for row in through(request, lambda given: given)(request["rows"][:CALIBRATION_ROWS])]
        model = openvino.convert_model(
            Pooled(kind.from_pretrained(request["model"])), example_input=torch.cat(inputs[:2]),
            input=[[-1, *inputs[0].shape[1:]]])
        if precision == "int8":
            model = nncf.quantize(model, nncf.Dataset(inputs), model_type=nncf.ModelType.TRANSFORMER)
        elif precision == "int8 weights":
            model = nncf.compress_weights(model)
        openvino.save_model(model, file, compress_to_fp16=False)
    compiled = openvino.Core().compile_model(file, "CPU", settings_for(precision))
    return through(request, lambda given: compiled(given.numpy())[0])


def pictures(request: Request, precision: str) -> Batch:
    return tower(request, precision, SiglipVisionModel, pictures_through)


def sentences(request: Request, precision: str) -> Batch:
    return tower(request, precision, SiglipTextModel, sentences_through)


def vlm(request: Request, precision: str) -> Batch:
    """Under "int8 weights" its image tower keeps its floats, in which it is faster."""
    folder = Path(request["converted"]) / f"vlm-{precision if 'int8' in precision else 'floats'}"
    if not folder.exists():
        rounding = {"quantization_config": OVWeightQuantizationConfig(bits=8)} if "int8" in precision else {}
        model = OVModelForVisualCausalLM.from_pretrained(request["settings"]["vlm.model"], export=True, **rounding)
        model.save_pretrained(folder)
        for file in folder.with_name("vlm-floats").glob("openvino_vision*") if rounding else []:
            (folder / file.name).write_bytes(file.read_bytes())
    network = OVModelForVisualCausalLM.from_pretrained(folder, ov_config=settings_for(precision))
    beams = request["beams"]
    side = network.config.vision_config.image_size // network.config.vision_config.patch_size

    def once(pixel_values: Any, input_ids: Any, **_: Any) -> Any:
        """optimum-intel would put each picture through the tower once for each beam, with its patches misplaced."""
        if input_ids.size(1) == 1:
            return None
        pixels = pixel_values[::beams, 0]
        output = network.vision_embeddings(
            pixel_values=pixels, patch_attention_mask=torch.ones(len(pixels), side, side, dtype=torch.bool),
            patch_position_ids=torch.arange(side * side).repeat(len(pixels), 1))
        return torch.as_tensor(output.last_hidden_state).repeat_interleave(beams, 0)

    network.get_vision_embeddings = once
    return captions_through(request, network, torch.float32)


def precisions(job: str) -> list[str]:
    return ["fp32", *(["bf16"] if HAS_BF16 else []), "int8 weights", *(["int8"] if job != "vlm" else [])]


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    peer_jobs.main({job.__name__: job for job in (pictures, sentences, vlm)}, precisions)
