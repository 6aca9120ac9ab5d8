"""Adds GPT-2, Llama and SmolVLM to tests/core/pretrained/models, as make_tiny_encoders.py does the others."""

import json
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers as hf
from decoder_peers import VisionLanguageModel
from make_tiny_encoders import FOLDER, TEXTS, randomised, rounded
from make_tiny_joint_models import CORPUS

SAMPLES = [*TEXTS, "  A  RED\ncircle -- it's 1042  \n ", "cafe\u0301 🐕 ½ 12b"]
PROMPT = "Describe a red circle."
END = "<end_of_utterance>"
MARKERS = ["<|im_start|>", "<global-img>", "<fake_token_around_image>", "<image>", END]
TEMPLATE = (
    "<|im_start|>User:<image>{{ messages[0]['content'][1]['text'] }}" + END + "\n"
    "{% if add_generation_prompt %}Assistant:{% endif %}"
)
LLAMA: dict[str, Any] = {
    "hidden_size": 12,
    "intermediate_size": 20,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 6,
    "rope_parameters": {"rope_type": "default", "rope_theta": 50.0},
    "bos_token_id": None,
    "pad_token_id": None,
}


def trained_tokenizer(markers: list[str], split_digits: bool) -> Any:
    steps = tokenizers.pre_tokenizers
    words = steps.ByteLevel(add_prefix_space=False)
    pieces = tokenizers.Tokenizer(tokenizers.models.BPE())
    pieces.pre_tokenizer = words
    pieces.decoder = tokenizers.decoders.ByteLevel()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=330, special_tokens=markers, initial_alphabet=steps.ByteLevel.alphabet(), show_progress=False
    )
    pieces.train_from_iterator([*CORPUS, *["1042 12"] * 40], trainer)
    if split_digits:
        pieces.pre_tokenizer = steps.Sequence([steps.Digits(individual_digits=True), words])
    return hf.PreTrainedTokenizerFast(tokenizer_object=pieces, eos_token=markers[-1], pad_token=markers[0])


def decisive(network: Any) -> Any:
    """Random weights, with logits as far apart as a trained model's."""
    randomised(network)
    for name, values in network.named_parameters():
        if name.endswith(("ln_f.weight", "model.norm.weight")):
            values *= 4
    return network.eval()


def write_expected(folder: Path, network: Any, tokenizer: Any) -> None:
    tokens = tokenizer.encode(PROMPT) + tokenizer.encode(": a dog", add_special_tokens=False)
    expected = {
        "texts": SAMPLES,
        "ids": [tokenizer.encode(text, add_special_tokens=False) for text in SAMPLES],
        "prompt": PROMPT,
        "logits": rounded(network(torch.tensor([tokens])).logits[0, -1]),
    }
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


def save_language_model(name: str, network: Any, tokenizer: Any) -> None:
    decisive(network).save_pretrained(FOLDER / name)
    tokenizer.save_pretrained(FOLDER / name)
    write_expected(FOLDER / name, network, tokenizer)


def save_smolvlm() -> None:
    tokenizer = trained_tokenizer(MARKERS, split_digits=True)
    vision = {"hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = hf.Idefics3Config(
        vision_config=vision | {"image_size": 32, "patch_size": 8},
        text_config=LLAMA | {"model_type": "llama", "vocab_size": len(tokenizer), "eos_token_id": MARKERS.index(END)},
        image_token_id=MARKERS.index("<image>"),
        pad_token_id=0,
        scale_factor=2,
    )
    folder = FOLDER / "smolvlm"
    network = decisive(hf.Idefics3ForConditionalGeneration(config))
    # So that its caption is plain text, which can be compared as text.
    for token in range(len(tokenizer)):
        text = tokenizer.decode([token])
        if not (text.isascii() and text.isprintable()) or text in MARKERS[:-1]:
            network.lm_head.weight[token] *= 0.1
    network.save_pretrained(folder)
    pictures = hf.Idefics3ImageProcessor(size={"longest_edge": 128}, max_image_size={"longest_edge": 32})
    pictures.save_pretrained(folder)
    hf.Idefics3Processor(pictures, tokenizer, image_seq_len=4, chat_template=TEMPLATE).save_pretrained(folder)

    peer = VisionLanguageModel(str(folder))
    output = peer.network(**peer.inputs([FOLDER / "picture.png"], PROMPT))
    expected = {
        "prompt": PROMPT,
        "tokens": rounded(output.image_outputs.pooler_output[0]),
        "logits": rounded(output.logits[0, -1]),
        "caption": peer.captions([FOLDER / "picture.png"], PROMPT, max_new_tokens=20)[0],
    }
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


def main() -> None:
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    tokenizer = trained_tokenizer(["<|endoftext|>"], split_digits=False)
    sizes: dict[str, Any] = {"vocab_size": len(tokenizer), "eos_token_id": 0}
    gpt2 = hf.GPT2Config(n_embd=16, n_layer=2, n_head=2, n_positions=256, bos_token_id=0, **sizes)
    save_language_model("gpt2", hf.GPT2LMHeadModel(gpt2), tokenizer)
    llama = hf.LlamaConfig(**LLAMA, **sizes, tie_word_embeddings=True)
    save_language_model("llama", hf.LlamaForCausalLM(llama), trained_tokenizer(["<|endoftext|>"], split_digits=True))
    save_smolvlm()


if __name__ == "__main__":
    main()
