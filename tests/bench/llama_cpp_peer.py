"""SmolVLM's image tower alone, as llama.cpp runs it: less than a caption would take it.

llama.cpp cuts even a small picture into a slice and an overview, so its whole captions cannot be compared with those of
one tile. Only the overview is encoded here.
"""

import ctypes
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import llama_cpp
import peer_jobs
from huggingface_hub import snapshot_download
from llama_cpp import mtmd_cpp as mtmd
from measuring import THREADS
from peer_jobs import Batch, Request
from PIL import Image

SIDE = 512


def converted(request: Request, precision: str, *flags: str) -> Path:
    file = Path(request["converted"]) / f"{'mmproj' if flags else 'text'}-{precision}.gguf"
    if not file.exists():
        model = snapshot_download(request["settings"]["vlm.model"], allow_patterns=["*.json", "*.txt", "*.safetensors"])
        converter = Path(os.environ["LLAMA_CPP_SOURCE"]) / "convert_hf_to_gguf.py"
        subprocess.run([sys.executable, converter, model, "--outfile", file, "--outtype", precision, *flags],
                       check=True, capture_output=True)
    return file


def vlm(request: Request, precision: str) -> Batch:
    text = llama_cpp.Llama(str(converted(request, "q8_0")), verbose=False)
    options = mtmd.mtmd_context_params_default()
    options.use_gpu, options.warmup, options.print_timings, options.n_threads = False, False, False, THREADS
    options.flash_attn_type = int(precision.endswith("flash"))
    context = mtmd.mtmd_init_from_file(bytes(converted(request, precision.split()[0], "--mmproj")), text.model, options)
    marker = mtmd.mtmd_default_marker()

    def encode(file: str) -> str:
        pixels = Image.open(file).convert("RGB").resize((SIDE, SIDE)).tobytes()
        bitmap = mtmd.mtmd_bitmap_init(SIDE, SIDE, (ctypes.c_uint8 * len(pixels)).from_buffer_copy(pixels))
        chunks = mtmd.mtmd_input_chunks_init()
        prompt = mtmd.mtmd_input_text(marker, len(marker), False, True)
        failed = mtmd.mtmd_tokenize(context, chunks, ctypes.byref(prompt), (mtmd.mtmd_bitmap_p_ctypes * 1)(bitmap), 1)
        parts = [mtmd.mtmd_input_chunks_get(chunks, index) for index in range(mtmd.mtmd_input_chunks_size(chunks))]
        tiles = [part for part in parts if mtmd.mtmd_input_chunk_get_type(part) == mtmd.MTMD_INPUT_CHUNK_TYPE_IMAGE]
        if failed or mtmd.mtmd_encode_chunk(context, tiles[-1]):
            sys.exit(f"llama.cpp could not encode {file}")
        mtmd.mtmd_input_chunks_free(chunks)
        mtmd.mtmd_bitmap_free(bitmap)
        return ""

    def batch(files: Sequence[str], _held: object = text) -> list[str]:
        return [encode(file) for file in files]

    return batch


if __name__ == "__main__":
    peer_jobs.main({"vlm": vlm}, lambda _: ["q8_0", "q8_0 flash", "bf16", "bf16 flash"])
