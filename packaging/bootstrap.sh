#!/usr/bin/env bash
# Installs what is missing, then builds the programs into build/bin.
#   --server   the command line alone, with no Qt; without root, its libraries come from conda-forge
#   --lint     also the tools of .ci/run, and warnings become errors
set -euo pipefail
cd "$(dirname "$0")/.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/crosscap
preset=default
groups='core|workbench'
lint=
options=()

say() { printf 'bootstrap: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

for argument in "$@"; do
    case $argument in
    --server) preset=server groups=core ;;
    --lint) lint=yes ;;
    *) die "unknown option $argument; the options are --server and --lint" ;;
    esac
done

missing_packages() {
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
    done
}

# Fails if that takes a root that we lack.
install_packages() {
    local missing root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    if ((EUID)); then
        have sudo || return 1
        # A server build has another way, so it asks for no password.
        [[ $preset != server ]] || sudo -n true 2>/dev/null || return 1
        root=(sudo)
    fi
    say "installing with ${root[*]:+sudo }apt-get: ${missing[*]}"
    "${root[@]}" apt-get update -qq >&2 || say "the package lists could not be updated; trying with the old ones"
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" >&2 || die "apt-get failed"
}

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

# from_conda FOLDER PACKAGE...; a marker tells a whole folder from an interrupted one.
from_conda() {
    local folder=$1
    shift
    [[ $(cat "$folder/.crosscap-packages" 2>/dev/null) == "$*" ]] && return
    say "installing from conda-forge into $folder: $*"
    rm -rf "$folder"
    "$(conda_program)" create -y -q -p "$folder" -c conda-forge --override-channels "$@" >&2 ||
        die "conda-forge could not supply $*"
    echo "$*" >"$folder/.crosscap-packages"
}

# from_pip FOLDER PACKAGE...
from_pip() {
    local folder=$1
    shift
    [[ $(cat "$folder/.crosscap-packages" 2>/dev/null) == "$*" ]] && return
    python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip || die "install pip or micromamba"
    say "installing with pip into $folder: $*"
    rm -rf "$folder"
    python3 -m pip install -q --target "$folder" "$@" >&2 || die "pip could not supply $*"
    echo "$*" >"$folder/.crosscap-packages"
}

find_libtorch() {
    if [[ -n ${LIBTORCH_ROOT:-} ]]; then
        return
    elif conda_program >/dev/null && [[ ! -e $cache/torch-wheel/.crosscap-packages ]]; then
        local build='cpu_mkl*'
        [[ $(uname -m) == x86_64 ]] || build='cpu_generic*'
        LIBTORCH_ROOT=$cache/libtorch
        from_conda "$LIBTORCH_ROOT" "libtorch=2.*=$build" libsentencepiece
    else
        LIBTORCH_ROOT=$cache/torch-wheel/torch
        from_pip "$cache/torch-wheel" 'torch>=2.7,<3'
    fi
}

# Debian has no Arrow. Its own wheel needs no other library, so a package can carry it.
find_arrow() {
    [[ -z ${ARROW_ROOT:-} ]] || return 0
    ARROW_ROOT=$cache/arrow/pyarrow
    from_pip "$cache/arrow" 'pyarrow==25.*'
}

# Without root, WordNet's package can still be unpacked into the cache, where the programs look for it.
find_wordnet() {
    [[ -e /usr/share/wordnet/index.noun || -e $cache/wordnet/index.noun ]] && return
    local scratch
    scratch=$(mktemp -d)
    say "unpacking WordNet into $cache/wordnet"
    if (cd "$scratch" && apt-get download -qq wordnet-base && dpkg-deb -x ./*.deb .) >&2; then
        mkdir -p "$cache/wordnet"
        cp "$scratch"/usr/share/wordnet/* "$cache/wordnet"
    else
        say "WordNet is missing; 'crosscap doctor' tells where to put it"
    fi
    rm -rf "$scratch"
}

[[ -z $lint ]] || groups+='|lint'
read -ra packages <<<"$(sed -nE "s/^($groups): //p" packaging/debian-packages.txt | tr '\n' ' ')"
if ! have dpkg-query || ! install_packages "${packages[@]}"; then
    if [[ $preset == server ]] && conda_program >/dev/null; then
        read -ra libraries <<<"$(grep -v '^#' packaging/conda-packages.txt | tr '\n' ' ')"
        from_conda "$cache/server" "${libraries[@]}"
        export PATH=$cache/server/bin:$PATH PKG_CONFIG_PATH=$cache/server/lib/pkgconfig:$cache/server/share/pkgconfig
        : "${ARROW_ROOT:=$cache/server}"
        options+=("-DCMAKE_PREFIX_PATH=$cache/server" "-DCMAKE_BUILD_RPATH=$cache/server/lib")
    elif have dpkg-query; then
        die "ask an administrator to install: $(missing_packages "${packages[@]}" | tr '\n' ' ')"
    else
        say "this is not Debian, so the libraries of packaging/debian-packages.txt must be installed already"
    fi
fi
find_libtorch
find_arrow
find_wordnet

if [[ -n $lint ]]; then
    options+=(-DCROSSCAP_WERROR=ON)
    from_pip "$cache/python-tools" ruff mypy numpy tensorboard 'setuptools<81'
    if conda_program >/dev/null; then
        from_conda "$cache/clang" 'clang-tools=22' 'clang=22'
    else
        from_pip "$cache/clang" 'clang-format==22.*' 'clang-tidy==22.*'
    fi
fi

mkdir -p build
CC=${CC:-gcc} CXX=${CXX:-g++} cmake --preset "$preset" "-DLIBTORCH_ROOT=$LIBTORCH_ROOT" "-DARROW_ROOT=$ARROW_ROOT" \
    "${options[@]}" >build/configure.log 2>&1 || { cat build/configure.log >&2; die "CMake could not configure the build"; }
# The compiler takes up to 2 GB for a file that includes LibTorch.
jobs=$(awk -v cores="$(nproc)" '/MemAvailable/ { n = int($2 / 2e6); print n < 1 ? 1 : n < cores ? n : cores }' /proc/meminfo)
say "building with ${CMAKE_BUILD_PARALLEL_LEVEL:=$jobs} jobs"
cmake --build --preset "$preset" --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" ${CROSSCAP_TARGET:+--target "$CROSSCAP_TARGET"} >&2
