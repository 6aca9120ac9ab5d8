#!/usr/bin/env bash
# Runs each job beside its Python peer, and prints the ratios. Arguments go to all_jobs.py; try --help.
# The peers are installed into the cache, for this alone. It takes micromamba, mamba or conda, and Java.
set -euo pipefail
cd "$(dirname "$0")/../.."
peers=${XDG_CACHE_HOME:-$HOME/.cache}/crosscap/peers
[[ -x build/tests/workbench_speed ]] || packaging/bootstrap.sh

with_torch=(python=3.12 'pytorch=2.*=cpu_*' torchvision transformers timm peft sentencepiece protobuf num2words)
# OpenVINO converts SmolVLM only with this version of transformers.
engines=(optimum-intel openvino nncf transformers==4.57.6)
if [[ $(cat "$peers/complete" 2>/dev/null) != "${with_torch[*]} ${engines[*]}" ]]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        { echo "the peers need micromamba, mamba or conda" >&2; exit 1; }
    rm -rf "$peers"
    # The same build of PyTorch as of LibTorch; and NumPy from PyPI, whose OpenBLAS is quick on every processor.
    "$conda" create -y -q -p "$peers/torch" -c conda-forge --override-channels "${with_torch[@]}" >&2
    "$peers/torch/bin/python" -m venv --system-site-packages "$peers/engines"
    # From its source, so that llama.cpp is built for this processor. That also brings its converter.
    "$peers/engines/bin/pip" download -q --no-deps --no-binary llama-cpp-python llama-cpp-python -d "$peers" >&2
    mkdir "$peers/llama" && tar -xf "$peers"/llama_cpp_python-*.tar.gz -C "$peers/llama" --strip-components 1
    "$peers/engines/bin/pip" install -q "${engines[@]}" "$peers/llama" >&2
    "$peers/torch/bin/python" -m venv "$peers/plain"
    "$peers/plain/bin/pip" install -q numpy scipy scikit-learn openTSNE pycocoevalcap h5py pillow >&2
    echo "${with_torch[*]} ${engines[*]}" >"$peers/complete"
fi
export ENGINES_PYTHON=$peers/engines/bin/python LLAMA_CPP_SOURCE=$peers/llama/vendor/llama.cpp
export NNCF_CI=1 CI=true # or else OpenVINO reports its use to its makers
export TRANSFORMERS_VERBOSITY=error HF_HUB_DISABLE_PROGRESS_BARS=1
exec "$peers/plain/bin/python" tests/bench/all_jobs.py --torch-python "$peers/torch/bin/python" "$@"
