#!/usr/bin/env bash
# run.sh SECONDS [PARSER...]: fuzzes each parser, by default all, for that long. Build the `fuzz` preset first.
# What a fuzzer finds is left in build-fuzz/found. Once it is fixed, add it as inputs/PARSER/found-CAUSE.
set -euo pipefail
inputs=$(cd "$(dirname "$0")/inputs" && pwd)
seconds=$1
shift
cd "$inputs"
(($#)) || set -- *
cd ../../../build-fuzz
status=0
for parser in "$@"; do
    mkdir -p found "corpus/$parser"
    CROSSCAP_PARSER=$parser bin/fuzzer -max_total_time="$seconds" -max_len=8192 -timeout=10 \
        -artifact_prefix="found/$parser-" "corpus/$parser" "$inputs/$parser" 2>"$parser.log" || status=1
    echo "$parser: $(tail -n 2 "$parser.log" | grep -E '^Done|written to' || echo "see build-fuzz/$parser.log")"
done
exit $status
