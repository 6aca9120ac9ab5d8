"""Times decoding many sequences with 8-bit weights: Crosscap beside llama.cpp at Q8_0. Prints one JSON object.

Neither time takes in loading or the prompts. Crosscap also picks each next token, which llama.cpp's benchmark leaves out.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from measuring import THREADS, comparison, measured

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SEQUENCES, PROMPT_TOKENS, STEPS = 32, 8, 32
BLOCK_NAMES = {
    "input_layernorm": "attn_norm", "self_attn.q_proj": "attn_q", "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v", "self_attn.o_proj": "attn_output", "post_attention_layernorm": "ffn_norm",
    "mlp.gate_proj": "ffn_gate", "mlp.up_proj": "ffn_up", "mlp.down_proj": "ffn_down",
}


def write_gguf(file: Path) -> None:
    """For timing alone: it has no tokenizer, and its queries and keys keep transformers' rotary order."""
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_bytes())
    weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    names = {"embed_tokens": "token_embd", "norm": "output_norm"}
    for block in range(config["num_hidden_layers"]):
        names |= {f"layers.{block}.{theirs}": f"blk.{block}.{own}" for theirs, own in BLOCK_NAMES.items()}
    for theirs, own in names.items():
        values = weights[f"model.{theirs}.weight"].float().numpy()
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(f"{own}.weight", gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ours", type=Path, default=Path("build/tests/decoding_speed"))
    parser.add_argument("--peer", default="llama-batched-bench")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.write:
        write_gguf(options.write)
        print("{}")
        return
    ours, peers = [], []
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch) / "model.gguf"
        # Apart, because a child's peak memory starts at its parent's.
        measured([sys.executable, __file__, "--write", model])
        peer: list[str | int | Path] = [
            options.peer, "-m", model, "-t", THREADS, "-c", 2048, "-npl", SEQUENCES, "-npp", PROMPT_TOKENS, "-ntg", STEPS,
            "--output-format", "jsonl"]
        for _ in range(options.rounds):
            ours.append(measured([options.ours, MODEL, SEQUENCES, PROMPT_TOKENS, STEPS]))
            tries = [measured([*peer, "--flash-attn", flash, cache]) for flash in ("on", "off") for cache in ("-kvu", "-no-kvu")]
            best = min(tries, key=lambda result: result["t_tg"])
            peers.append(best | {"seconds": best["t_tg"]})
    result = comparison(ours, {"llama.cpp": peers})
    result["notes"] = {"tokens_per_second": SEQUENCES * STEPS / result["crosscap"]["seconds"]}
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
