"""Trains all that `crosscap advise` offers for six targets, and writes docs/sweeps/advice.csv. It resumes.

It takes the workspace that default_run.py has left, and shares its runs.
"""

import argparse
import json
import os
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from default_run import HALVES, TRAINING_PICTURES, Run, crosscap, write_table

TEST_PICTURES = 100


def add_selection(workspace: Path, target: str, half: int) -> None:
    file = workspace / "crosscap.toml"
    if all(domain["name"] != f"{target}-test" for domain in tomllib.loads(file.read_text())["domain"]):
        splits = json.loads((workspace / "runs" / Run(1 - half, "xe", 1).name / "splits.json").read_bytes())
        ids = splits["domains"][target]["test"]
        spread = ids[:: max(1, len(ids) // TEST_PICTURES)][:TEST_PICTURES]
        with file.open("a") as out:
            out.write(f'\n[[domain]]\nname = "{target}-test"\nparent = "{target}"\nids = {json.dumps(spread)}\n')


def trained(workspace: Path, target: str, half: int, advice: dict[str, Any]) -> str:
    if len(advice["sources"]) == len(HALVES[0]) and advice["protocol"] == "generalization":
        return Run(half, advice["method"], 1).name
    name = f"advised-{target}-{advice['method']}"
    if (workspace / "runs" / name).exists():
        crosscap(workspace, "resume", name)
        return name
    texts = {key: ",".join(value) if isinstance(value, list) else str(value).lower()
             for key, value in advice["settings"].items()}
    crosscap(workspace, "train", "--name", name, *(f"--set={key}={text}" for key, text in texts.items()))
    return name


def record_of(workspace: Path, target: str, half: int) -> list[dict[str, Any]]:
    domains = ["--target", target, "--sources", ",".join(HALVES[1 - half])]
    ranked = crosscap(workspace, "advise", *domains, "--set", f"split.train_cap={TRAINING_PICTURES}")["advice"]
    rows = []
    for rank, advice in enumerate(ranked, start=1):
        pictures = ["--domain", f"{target}-test", "--split", "all", "--metrics", "cider"]
        scores = crosscap(workspace, "evaluate", trained(workspace, target, half, advice), *pictures)
        rows.append({
            "target": target,
            "rank": rank,
            "method": advice["method"],
            "model": advice["model"],
            "sources": "+".join(advice["sources"]),
            "oracle": advice["oracle"],
            "CIDEr": round(scores["corpus"]["CIDEr"], 4),
        })
        print(rows[-1], flush=True)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    targets = [(target, half) for half in (0, 1) for target in HALVES[half]]
    for target, half in targets:
        add_selection(options.workspace, target, half)
    with ThreadPoolExecutor(options.jobs) as pool:
        records = pool.map(lambda pair: record_of(options.workspace, *pair), targets)
        rows = [row for record in records for row in record]
    write_table("advice.csv", rows)


if __name__ == "__main__":
    main()
