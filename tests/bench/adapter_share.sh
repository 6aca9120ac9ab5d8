#!/usr/bin/env bash
# Makes the table of adapter shares in docs/results.md, and writes its CSV file into docs/sweeps. It resumes.
#
#     tests/bench/adapter_share.sh WORKSPACE
#
# The workspace has the domains below, and no other runs.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
workspace=${1:?name a workspace}

crosscap() { "${CROSSCAP:-$root/build/bin/crosscap}" -q -C "$workspace" "$@"; }

for target in coco flickr8k oxford102 cub200 rsicd ucm; do
    if [[ -d $workspace/runs/$target ]]; then
        crosscap resume "$target"
    else
        crosscap train --name "$target" --target "$target" --model vlm --method xe --set decode.decoder=beam \
            --set split.train_cap=150 --set validation.images=10
    fi
    for share in 0 0.5 1; do
        crosscap evaluate "$target" --set "decode.adapter_share=$share"
    done
    crosscap report --format csv >"$root/docs/sweeps/adapter-share.csv"
done
