"""Runs `crosscap tsne` beside openTSNE, and `crosscap mmd` beside NumPy. Prints one JSON object.

The two alternate, each in a fresh process on the same files and threads. Neither time takes in starting the process
and loading libraries: from Crosscap's whole command, that of `crosscap --version` is taken.
Without files, the points are seeded Gaussian clusters.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from measuring import THREADS, Command, comparison, measured
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

PERPLEXITY = 30
PERMUTATIONS = 200


def clusters(count: int, width: int, seed: int, shift: float = 0) -> Floats:
    """Points around 40 centres in 20 dimensions, turned into `width` dimensions, with a little noise in all."""
    shared = np.random.default_rng(0)
    centres = 2 * shared.standard_normal((40, 20))
    turn = shared.standard_normal((20, width)) / np.sqrt(width)
    own = np.random.default_rng(seed + 1)
    latent = centres[own.integers(40, size=count)] + own.standard_normal((count, 20)) + shift
    noise = own.standard_normal((count, width), dtype=np.float32) / np.float32(np.sqrt(width))
    return np.asarray(latent.astype(np.float32) @ turn.astype(np.float32) + noise)


def joint_affinities(points: Floats) -> Any:
    """t-SNE's P in double precision: over all pairs up to 5,000 points, else over 90 exact neighbours."""
    from scipy.sparse import csr_matrix
    from sklearn.neighbors import NearestNeighbors

    count = len(points)
    width = count - 1 if count <= 5000 else 3 * PERPLEXITY
    distances, columns = NearestNeighbors(n_neighbors=width, algorithm="brute").fit(points).kneighbors()
    weights = distances.astype(np.float64) ** 2
    for first in range(0, count, 256):
        squares = weights[first : first + 256] - weights[first : first + 256, :1]
        exponent = -np.log2(squares.mean(1, keepdims=True))
        for step in 16 / 2.0 ** np.arange(24):
            row = np.exp(-(2**exponent) * squares)
            total = row.sum(1, keepdims=True)
            entropy = np.log(total) + 2**exponent * (row * squares).sum(1, keepdims=True) / total
            exponent += np.where(entropy > np.log(PERPLEXITY), step, -step)
        weights[first : first + 256] = row / total
    conditional = csr_matrix((weights.ravel(), columns.ravel(), np.arange(count + 1) * width), (count, count))
    joint = (conditional + conditional.T) / (2 * count)
    joint.eliminate_zeros()
    return joint.tocoo()


def divergence(joint: Any, places: Floats) -> float:
    """KL(P, Q), with Q normalised over every pair."""
    from scipy.spatial.distance import cdist

    places = places.astype(np.float64)
    blocks = (cdist(places[first : first + 128], places, "sqeuclidean") for first in range(0, len(places), 128))
    normaliser = sum((1 / (1 + block)).sum() for block in blocks) - len(places)
    squares = ((places[joint.row] - places[joint.col]) ** 2).sum(1)
    return float((joint.data * np.log(joint.data * normaliser * (1 + squares))).sum())


def peer_tsne(source: Path, target: Path) -> dict[str, Any]:
    import openTSNE

    start = time.perf_counter()
    np.save(target, openTSNE.TSNE(perplexity=PERPLEXITY, n_jobs=THREADS, random_state=0).fit(np.load(source)))
    return {"seconds": time.perf_counter() - start}


def peer_mmd(files: Sequence[Path], sigma: float) -> dict[str, Any]:
    """One float32 kernel matrix; all permutations of a pair are one matrix product with their signs."""
    start = time.perf_counter()
    points = np.concatenate([np.load(file) for file in files])
    points -= points.mean(0)
    size = len(points) // len(files)
    norms = np.einsum("ij,ij->i", points, points)
    kernel = points @ points.T
    kernel *= 2
    kernel -= norms
    kernel -= norms[:, None]
    kernel /= 2 * sigma**2
    np.exp(kernel, out=kernel)
    np.fill_diagonal(kernel, 0)
    spans = [slice(index * size, (index + 1) * size) for index in range(len(files))]
    random = np.random.default_rng(0)
    mmd2 = np.zeros((len(files), len(files)))
    p = np.ones_like(mmd2)
    for one, two in itertools.combinations(range(len(files)), 2):
        signs = np.tile(np.repeat(np.array([1, -1], np.float32), size), (PERMUTATIONS + 1, 1))
        signs[1:] = random.permuted(signs[1:], axis=1)
        left, right = signs[:, :size], signs[:, size:]
        signed, total = np.zeros(PERMUTATIONS + 1), 0.0
        for rows, columns, first, second in ((one, one, left, left), (one, two, left, right), (two, two, right, right)):
            block = kernel[spans[rows], spans[columns]]
            times = 1 if rows == columns else 2
            signed += times * ((first @ block) * second).sum(1, dtype=np.float64)
            total += times * float(block.sum(dtype=np.float64))
        estimates = (total + signed) / (2 * size * (size - 1)) - (total - signed) / (2 * size * size)
        mmd2[one, two] = mmd2[two, one] = estimates[0]
        p[one, two] = p[two, one] = (estimates >= estimates[0]).mean()
    return {"seconds": time.perf_counter() - start, "mmd2": mmd2.tolist(), "p": p.tolist()}


def measured_after_start(command: Command) -> dict[str, Any]:
    start = time.perf_counter()
    subprocess.run([str(command[0]), "--version"], stdout=subprocess.DEVNULL, check=True)
    starting = time.perf_counter() - start
    run = measured(command)
    return run | {"seconds": run["seconds"] - starting}


def compare_tsne(arguments: argparse.Namespace, folder: Path) -> dict[str, Any]:
    source = arguments.files[0] if arguments.files else folder / "points.npy"
    if not arguments.files:
        np.save(source, clusters(arguments.count or 20_000, arguments.width or 50, 0))
    own = [arguments.crosscap, "--json", "-q", "tsne", source, "-o", folder / "crosscap.npy"]
    peer = [sys.executable, __file__, "tsne", source, folder / "peer.npy", "--peer"]
    ours, theirs = [], []
    for _ in range(arguments.rounds):
        ours.append(measured_after_start(own))
        theirs.append(measured(peer))
    joint = joint_affinities(np.load(source))
    divergences = {name: divergence(joint, np.load(folder / f"{name}.npy")) for name in ("crosscap", "peer")}
    return comparison(ours, {"openTSNE": theirs}, kl=divergences)


def compare_mmd(arguments: argparse.Namespace, folder: Path) -> dict[str, Any]:
    files = arguments.files or [folder / f"{index}.npy" for index in range(5)]
    if not arguments.files:
        for index, file in enumerate(files):
            np.save(file, clusters(arguments.count or 2000, arguments.width or 2048, index, 0.05 * index))
    own = [arguments.crosscap, "--json", "-q", "mmd", *files, "--permutations", str(PERMUTATIONS)]
    ours, theirs = [], []
    for _ in range(arguments.rounds):
        ours.append(measured_after_start(own))
        peer = [sys.executable, __file__, "mmd", *files, f"--sigma={ours[-1]['sigma']}", "--peer"]
        theirs.append(measured(peer))
    expected = np.array(theirs[0]["mmd2"])
    difference = ours[0]["matrix"]["mmd2"] - expected if len(files) > 2 else ours[0]["mmd2"] - expected[0, 1]
    return comparison(ours, {"NumPy": theirs}, difference=float(np.abs(difference).max()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["tsne", "mmd"])
    parser.add_argument("files", type=Path, nargs="*", help=".npy files: one for tsne, several of one shape for mmd")
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--count", type=int, help="generated points: 20,000 for tsne, and 5 x 2,000 for mmd")
    parser.add_argument("--width", type=int, help="their dimensions: 50 for tsne, and 2,048 for mmd")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--sigma", type=float, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer and arguments.job == "tsne":
        print(json.dumps(peer_tsne(arguments.files[0], arguments.files[1])))
    elif arguments.peer:
        print(json.dumps(peer_mmd(arguments.files, arguments.sigma)))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare = compare_tsne if arguments.job == "tsne" else compare_mmd
            print(json.dumps(compare(arguments, Path(scratch)), indent=2))


if __name__ == "__main__":
    main()
