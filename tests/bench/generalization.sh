#!/usr/bin/env bash
# Makes the generalization tables of docs/results.md, and writes their CSV files into docs/sweeps. It resumes.
#
#     tests/bench/generalization.sh WORKSPACE [JOBS]
#
# The workspace is new, and has the domains coco, flickr8k, oxford102, cub200, rsicd and ucm.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
workspace=${1:?name a workspace}
jobs=${2:-$(nproc)}
sweeps=$root/docs/sweeps

crosscap() { "${CROSSCAP:-$root/build/bin/crosscap}" -q -C "$workspace" "$@"; }

python3 "$root/tests/bench/default_run.py" "$workspace" --jobs "$jobs"
for name in lsml baselines; do
    crosscap sweep "$sweeps/$name.toml" --name "$name" --jobs "$jobs"
    crosscap report "$name" --format csv >"$sweeps/$name.csv"
done
python3 "$root/tests/bench/results_figure.py" "$sweeps/baselines.csv" >"$root/docs/images/baselines.svg"
