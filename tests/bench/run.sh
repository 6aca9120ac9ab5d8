#!/usr/bin/env bash
# Runs each job beside its Python peer, and prints the ratios. Arguments go to all_jobs.py; try --help.
# The peers are installed into the cache, for this alone. It takes micromamba, mamba or conda, and Java.
set -euo pipefail
cd "$(dirname "$0")/../.."
peers=${XDG_CACHE_HOME:-$HOME/.cache}/crosscap/peers
[[ -x build/tests/workbench_speed ]] || packaging/bootstrap.sh

with_torch=(python=3.12 'pytorch=2.*=cpu_*' torchvision transformers timm peft sentencepiece protobuf num2words gguf)
if [[ $(cat "$peers/complete" 2>/dev/null) != "${with_torch[*]}" ]]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        { echo "the peers need micromamba, mamba or conda" >&2; exit 1; }
    rm -rf "$peers"
    # The same build of PyTorch as of LibTorch; and NumPy from PyPI, whose OpenBLAS is quick on every processor.
    "$conda" create -y -q -p "$peers/torch" -c conda-forge --override-channels "${with_torch[@]}" >&2
    "$conda" create -y -q -p "$peers/llama" -c conda-forge --override-channels 'llama.cpp=*=cpu*' >&2
    "$peers/torch/bin/python" -m venv "$peers/plain"
    "$peers/plain/bin/pip" install -q numpy scipy scikit-learn openTSNE pycocoevalcap h5py pillow >&2
    echo "${with_torch[*]}" >"$peers/complete"
fi
export PATH=$PATH:$peers/llama/bin TRANSFORMERS_VERBOSITY=error HF_HUB_DISABLE_PROGRESS_BARS=1
exec "$peers/plain/bin/python" tests/bench/all_jobs.py --torch-python "$peers/torch/bin/python" "$@"
