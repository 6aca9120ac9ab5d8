"""Makes the first table of docs/results.md, and writes its rows to docs/sweeps/default-run.csv. It resumes.

The workspace is new, and has the six domains below. The runs of each half of them are scored on the other half.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
HALVES = (("coco", "cub200", "ucm"), ("flickr8k", "oxford102", "rsicd"))
TRAINING_PICTURES = 250
SCORED_PICTURES = 300


@dataclass(frozen=True)
class Run:
    half: int
    method: str
    seed: int

    @property
    def name(self) -> str:
        return f"without-{HALVES[self.half][0]}-{self.method}-{self.seed}"


@dataclass(frozen=True)
class Cell:
    row: str
    run: Run
    target: str
    share: int | None


def crosscap(workspace: Path, *words: str) -> Any:
    program = os.environ.get("CROSSCAP", ROOT / "build/bin/crosscap")
    command = [str(program), "-q", "--json", "-C", str(workspace), *words]
    return json.loads(subprocess.check_output(command, env={**os.environ, "OMP_NUM_THREADS": "1"}))


def write_table(name: str, rows: list[dict[str, Any]]) -> None:
    with (ROOT / "docs/sweeps" / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def train(workspace: Path, run: Run) -> None:
    if (workspace / "runs" / run.name).exists():
        crosscap(workspace, "resume", run.name)
        return
    domains = ["--target", HALVES[run.half][0], "--sources", ",".join(HALVES[1 - run.half])]
    settings = ["--set", f"split.train_cap={TRAINING_PICTURES}", "--set", f"seed={run.seed}"]
    crosscap(workspace, "train", "--name", run.name, "--method", run.method, *domains, *settings)


def add_selections(workspace: Path, run: Run) -> None:
    """Of each source, as a target of the other half: first the training pictures, whose features are cached."""
    file = workspace / "crosscap.toml"
    listed = {domain["name"] for domain in tomllib.loads(file.read_text())["domain"]}
    splits = json.loads((workspace / "runs" / run.name / "splits.json").read_bytes())["domains"]
    for source in HALVES[1 - run.half]:
        ids = sorted((splits[source]["train"] + splits[source]["test"])[:SCORED_PICTURES])
        if f"{source}-scored" not in listed:
            with file.open("a") as out:
                out.write(f'\n[[domain]]\nname = "{source}-scored"\nparent = "{source}"\nids = {json.dumps(ids)}\n')


def cells_of(run: Run) -> Iterator[Cell]:
    for target in HALVES[run.half]:
        if run.method == "lsml":
            yield Cell("the default run", run, target, None)
            continue
        yield Cell("the default run without LSML", run, target, None)
        yield Cell("plain tuning", run, target, 1)
        if run.seed == 1:
            yield Cell("untrained", run, target, 0)


def scored(workspace: Path, cell: Cell) -> dict[str, Any]:
    share = [] if cell.share is None else ["--set", f"decode.adapter_share={cell.share}"]
    pictures = ["--domain", f"{cell.target}-scored", "--split", "all"]
    scores = crosscap(workspace, "evaluate", cell.run.name, *pictures, "--metrics", "cider", *share)
    return {
        "row": cell.row,
        "target": cell.target,
        "seed": cell.run.seed,
        "CIDEr": round(scores["corpus"]["CIDEr"], 4),
        "constant": round(scores["controls"]["constant"]["CIDEr"], 4),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    rows: list[dict[str, Any]] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for seed in range(1, options.seeds + 1):
            runs = [Run(half, method, seed) for method in ("lsml", "xe") for half in (0, 1)]
            list(pool.map(lambda run: train(options.workspace, run), runs))
            for run in runs:
                add_selections(options.workspace, run)
            rows += pool.map(lambda cell: scored(options.workspace, cell), [c for run in runs for c in cells_of(run)])
            write_table("default-run.csv", rows)
    scores: dict[tuple[str, str], list[float]] = {}
    for row in rows:
        scores.setdefault((row["row"], row["target"]), []).append(100 * row["CIDEr"])
    for (name, target), values in sorted(scores.items()):
        error = f" ± {statistics.stdev(values) / len(values) ** 0.5:.1f}" if len(values) > 1 else ""
        print(f"{name}, {target}: {statistics.mean(values):.1f}{error}")


if __name__ == "__main__":
    main()
