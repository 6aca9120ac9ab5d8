"""Captions photographs through llama.cpp's llama-server and natively, with one SmolVLM. Prints one JSON object.

It converts the model's folder to GGUF, and serves that on loopback with a key. It needs the packages gguf and numpy.
"""

import argparse
import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from measuring import measured

KEY = "a-key-for-this-check"
TEMPLATE = (
    "<|im_start|>{% for message in messages %}{{ message['role'] | capitalize }}:{{ message['content'] }}"
    "<end_of_utterance>\n{% endfor %}Assistant:"
)
TEXT_PARTS = {
    "input_layernorm": "attn_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "post_attention_layernorm": "ffn_norm",
    "mlp.gate_proj": "ffn_gate",
    "mlp.up_proj": "ffn_up",
    "mlp.down_proj": "ffn_down",
}
VISION_PARTS = {
    "layer_norm1": "ln1",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.out_proj": "attn_out",
    "layer_norm2": "ln2",
    "mlp.fc1": "ffn_up",
    "mlp.fc2": "ffn_down",
}
Weights = dict[str, Any]


def read_bf16(file: Path) -> Weights:
    data = file.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    header.pop("__metadata__", None)
    weights = {}
    for name, entry in header.items():
        first, last = entry["data_offsets"]
        halves = np.frombuffer(data, np.uint16, (last - first) // 2, start + first)
        weights[name] = (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])
    return weights


def finish(writer: gguf.GGUFWriter, tensors: Weights) -> None:
    for name, values in tensors.items():
        writer.add_tensor(name, np.ascontiguousarray(values))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any]) -> None:
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = {**tokenizer["model"]["vocab"], **added}
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in added else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids["<|im_start|>"])
    writer.add_eos_token_id(ids["<end_of_utterance>"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(TEMPLATE)


def write_language_model(file: Path, folder: Path, weights: Weights) -> None:
    config = json.loads((folder / "config.json").read_text())["text_config"]
    head = config["hidden_size"] // config["num_attention_heads"]
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_tokenizer(writer, json.loads((folder / "tokenizer.json").read_text()))
    tensors = {
        "token_embd.weight": weights["model.text_model.embed_tokens.weight"],
        "output_norm.weight": weights["model.text_model.norm.weight"],
        "output.weight": weights["lm_head.weight"],
    }
    for layer in range(config["num_hidden_layers"]):
        for theirs, own in TEXT_PARTS.items():
            values = weights[f"model.text_model.layers.{layer}.{theirs}.weight"]
            if own in ("attn_q", "attn_k"):  # llama.cpp rotates neighbours, and transformers the two halves of a head
                values = values.reshape(-1, 2, head // 2, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
            tensors[f"blk.{layer}.{own}.weight"] = values
    finish(writer, tensors)


def write_projector(file: Path, folder: Path, weights: Weights) -> None:
    whole = json.loads((folder / "config.json").read_text())
    config = whole["vision_config"]
    writer = gguf.GGUFWriter(file, "clip")
    writer.add_bool("clip.has_vision_encoder", True)
    writer.add_bool("clip.use_gelu", True)
    writer.add_string("clip.projector_type", "idefics3")
    for key, number in {
        "image_size": config["image_size"],
        "preproc_image_size": config["image_size"],
        "patch_size": config["patch_size"],
        "embedding_length": config["hidden_size"],
        "feed_forward_length": config["intermediate_size"],
        "block_count": config["num_hidden_layers"],
        "attention.head_count": config["num_attention_heads"],
        "projection_dim": whole["text_config"]["hidden_size"],
        "projector.scale_factor": whole["scale_factor"],
    }.items():
        writer.add_uint32(f"clip.vision.{key}", number)
    writer.add_float32("clip.vision.attention.layer_norm_epsilon", config["layer_norm_eps"])
    for key in ("image_mean", "image_std"):
        writer.add_array(f"clip.vision.{key}", [0.5] * 3)
    parts = {"embeddings.patch_embedding": "patch_embd", "post_layernorm": "post_ln"}
    for layer in range(config["num_hidden_layers"]):
        parts |= {f"encoder.layers.{layer}.{theirs}": f"blk.{layer}.{own}" for theirs, own in VISION_PARTS.items()}
    tensors = {
        f"v.{own}.{kind}": weights[f"model.vision_model.{theirs}.{kind}"]
        for theirs, own in parts.items()
        for kind in ("weight", "bias")
    }
    tensors["v.position_embd.weight"] = weights["model.vision_model.embeddings.position_embedding.weight"]
    tensors["mm.model.fc.weight"] = weights["model.connector.modality_projection.proj.weight"]
    finish(writer, tensors)


def wait_until_up(server: subprocess.Popen[bytes], address: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while server.poll() is None:
        try:
            direct.open(f"{address}/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.5)
    raise SystemExit("llama-server ended before it served")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="the folder of a SmolVLM with bf16 weights")
    parser.add_argument("photographs", type=Path)
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--llama-server", default="llama-server")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, socket.socket() as probe:
        language, projector = Path(scratch) / "smolvlm.gguf", Path(scratch) / "projector.gguf"
        weights = read_bf16(options.model / "model.safetensors")
        write_language_model(language, options.model, weights)
        write_projector(projector, options.model, weights)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        address = f"http://127.0.0.1:{port}"
        serve = [options.llama_server, "-m", language, "--mmproj", projector, "--port", str(port), "--api-key", KEY]
        caption: list[str | Path] = [options.crosscap, "--json", "-q", "caption", options.photographs]
        with subprocess.Popen([*serve, "--host", "127.0.0.1", "-c", "4096"], stdout=2) as server:
            try:
                wait_until_up(server, address)
                served = measured([*caption, "--server", address], {"CROSSCAP_API_KEY": KEY})
                wrong = {**os.environ, "CROSSCAP_API_KEY": "another"}
                refusal = subprocess.run([*caption, "--server", address], env=wrong, capture_output=True, check=False)
            finally:
                server.terminate()
        native = measured([*caption, "--pretrained", "--set", f"vlm.model={options.model}"])
    pairs = zip(served["captions"], native["captions"], strict=True)
    result = {
        "captions": [{"server": one["caption"], "native": other["caption"]} for one, other in pairs],
        "seconds": {"server": served["seconds"], "native": native["seconds"]},
        "with_a_wrong_key": json.loads(refusal.stdout),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
