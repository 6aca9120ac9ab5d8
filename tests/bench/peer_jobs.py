"""What the peers of pretrained_speed.py share: the command line, and the trial that finds a peer's best way.

A job takes a request and a precision, loads its model, and returns what does one batch of rows.
"""

import argparse
import json
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

Request = dict[str, Any]
Batch = Callable[[Sequence[str]], Sequence[Any]]
Job = Callable[[Request, str], Batch]
LEAST_COSINE = 0.995


def outputs_of(batch: Batch, rows: Sequence[str], size: int) -> list[Any]:
    return [output for first in range(0, len(rows), size) for output in batch(rows[first : first + size])]


def least_cosine(vectors: Any, others: Any) -> float:
    one, other = np.asarray(vectors, np.float64), np.asarray(others, np.float64)
    return float(((one * other).sum(1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1)).min())


def trial(job: Job, request: Request, precisions: Sequence[str]) -> dict[str, Any]:
    """Of vectors, only a precision counts that agrees with fp32, which comes first."""
    rows = request["rows"][: max(request["batches"])]
    exact, ways = None, []
    for precision in precisions:
        batch = job(request, precision)
        batch(rows[:1])
        for size in request["batches"]:
            start = time.perf_counter()
            outputs = outputs_of(batch, rows, size)
            way = {"precision": precision, "batch": size, "seconds": time.perf_counter() - start}
            if "ours" in request:
                exact = exact or outputs
                way["cosine"] = least_cosine(exact, outputs)
            ways.append(way)
    best = min((way for way in ways if way.get("cosine", 1) >= LEAST_COSINE), key=lambda way: way["seconds"])
    return {"precision": best["precision"], "batch": best["batch"], "tried": ways}


def timed(job: Job, request: Request) -> dict[str, Any]:
    """The time takes in loading the model, unless the job is a training step."""
    start = time.perf_counter()
    batch = job(request, request["precision"])
    if "warm" in request:
        outputs_of(batch, request["rows"][: request["warm"]], 1)
        start = time.perf_counter()
        steps = outputs_of(batch, request["rows"][request["warm"] :], 1)
        return {"seconds": (time.perf_counter() - start) / len(steps)}
    outputs = outputs_of(batch, request["rows"], request["batch"])
    seconds = time.perf_counter() - start
    if "ours" in request:
        return {"seconds": seconds, "least_cosine": least_cosine(np.load(request["ours"]), outputs)}
    return {"seconds": seconds, "captions": [text.strip() for text in outputs]}


def main(jobs: Mapping[str, Job], precisions: Callable[[str], Sequence[str]]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("job", choices=list(jobs))
    parser.add_argument("request", type=Path, help="a JSON file; without a precision, it asks for the trial")
    options = parser.parse_args()
    job, request = jobs[options.job], json.loads(options.request.read_bytes())
    result = timed(job, request) if "precision" in request else trial(job, request, precisions(options.job))
    print("\n" + json.dumps(result))
