#!/usr/bin/env bash
# Makes the generalization tables of docs/results.md, and writes their CSV files into docs/sweeps. It resumes.
#
#     tests/bench/generalization.sh WORKSPACE [JOBS]
#
# The workspace has the domains coco, flickr8k, rsicd, oxford102 and cub200.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
workspace=${1:?name a workspace}
jobs=${2:-$(nproc)}
sweeps=$root/docs/sweeps

crosscap() { "${CROSSCAP:-$root/build/bin/crosscap}" -q -C "$workspace" "$@"; }

# tune TARGET OTHER METHOD [FLAG...], where OTHER is the general domain among the sources.
tune() {
    local name=tune-$1-$3
    crosscap tune "$sweeps/narrow.toml" --name "$name" --target "$1" --sources "$2,oxford102,cub200" --method "$3" \
        --trials 6 --jobs "$jobs" "${@:4}"
    crosscap report "$name" --format csv >"$sweeps/tunings/$1-$3.csv"
}

# sweep FILE NAME [FLAG...]
sweep() {
    crosscap sweep "$sweeps/$1.toml" --name "$2" --jobs "$jobs" "${@:3}"
    crosscap report "$2" --format csv >"$sweeps/$2.csv"
}

mkdir -p "$sweeps/tunings"
tune coco flickr8k xe
tune flickr8k coco xe
rate=(--set train.rate=0.0046) # the best of both
tune coco flickr8k lsml "${rate[@]}"
tune flickr8k coco lsml "${rate[@]}"
for method in coral groupdro ccsa mmd-aae eisnet; do
    tune coco flickr8k "$method" "${rate[@]}"
done
# These do not aim at the likelihood of a caption, so the loss cannot judge them.
for method in cl scst compcap; do
    tune coco flickr8k "$method" "${rate[@]}" --model transformer --set validation.select=cider
done

sweep lsml lsml
sweep baselines baselines
sweep unseen unseen
# Half of the birds are test images, which the zero-shot model is slow to read.
sweep unseen unseen-birds --targets cub200 --split val
python3 "$root/tests/bench/results_figure.py" "$sweeps/baselines.csv" >"$root/docs/images/baselines.svg"
