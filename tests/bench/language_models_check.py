"""Runs the tests that compare token ids and logits with transformers' on real language models.

Needs torch and transformers, and a finished build.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import huggingface_hub
import torch
import transformers as hf
from make_tiny_decoders import write_expected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"])
    parser.add_argument("--tests", type=Path, default=Path("build/tests/test_core_models"))
    options = parser.parse_args()
    torch.set_grad_enabled(False)
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.models:
            folder = Path(scratch) / Path(name).name
            folder.mkdir()
            network = hf.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
            # AutoTokenizer of transformers 5 drops the step of SmolLM2's tokenizer.json that splits digits.
            tokenizer = Path(huggingface_hub.hf_hub_download(name, "tokenizer.json"))
            write_expected(folder, network, hf.PreTrainedTokenizerFast(tokenizer_file=str(tokenizer)))
            for file in tokenizer.parent.iterdir():
                (folder / file.name).symlink_to(file)
        command = [options.tests, "language_test", "tokensEqualTransformers", "logitsEqualTransformers"]
        subprocess.run(command, env=os.environ | {"CROSSCAP_TEST_DECODERS": scratch}, check=True)


if __name__ == "__main__":
    main()
