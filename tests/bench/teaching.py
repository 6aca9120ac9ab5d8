"""Teaches each domain its style with one true caption for each of its 40 most typical pictures, and scores the result.

It adds its rows to docs/sweeps/teaching.csv, and skips those that are there.

teaching.py build/bin/crosscap WORKSPACE DATA_SET...
"""

import argparse
import csv
import json
import random
import shutil
import time
from pathlib import Path
from typing import Any

from check_workspace import crosscap

RESULTS = Path(__file__).resolve().parents[2] / "docs/sweeps/teaching.csv"
COLUMNS = ["domain", "seed", "chosen", "CIDEr", "seconds"]
CORRECTED = 40


class Study:
    def __init__(self, program: Path, workspace: Path, data: Path) -> None:
        self.program, self.workspace, self.domain = program, workspace, data.name
        if not workspace.exists():
            crosscap(program, "init", workspace)
        self.run("add", self.domain, data, *(["--replace"] if self.is_added() else []))

    def run(self, *arguments: str | Path) -> dict[str, Any]:
        return crosscap(self.program, "-C", self.workspace, *arguments)

    def is_added(self) -> bool:
        return any(domain["name"] == self.domain for domain in self.run("domains")["domains"])

    def score(self, run: str) -> float:
        return round(float(self.run("evaluate", run, "--domain", self.domain)["corpus"]["CIDEr"]), 4)

    def untaught(self) -> dict[str, Any]:
        name = f"{self.domain}-as-published"
        if not (self.workspace / "runs" / name).exists():
            self.run("train", "--name", name, "--method", "zero-shot", "--target", self.domain)
        return {"chosen": "untaught", "CIDEr": self.score(name)}

    def taught(self, seed: int) -> dict[str, Any]:
        shutil.rmtree(self.workspace / "reviews" / self.domain, ignore_errors=True)
        listed = self.run("review", self.domain, "--order", "typical")["captions"]
        draw = random.Random(seed)
        corrections = self.workspace / "colleague.jsonl"
        with corrections.open("w") as file:
            for first in listed[:CORRECTED]:
                true = [row["caption"] for row in listed if row["image"] == first["image"]]
                file.write(json.dumps({"file_name": first["image"], "text": draw.choice(true)}) + "\n")
        self.run("review", self.domain, "--take", corrections)
        start = time.perf_counter()
        result = self.run("review", self.domain, "--fine-tune", "--seed", str(seed))
        seconds = time.perf_counter() - start
        print(json.dumps([result["before"], *result["learners"]]), flush=True)
        return {
            "chosen": "untaught" if result["kept"] else result["after"]["name"],
            "CIDEr": self.score(result["run"]),
            "seconds": round(seconds),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2, 3], help="0 stands for the untaught model")
    options = parser.parse_args()

    if not RESULTS.exists():
        RESULTS.write_text(",".join(COLUMNS) + "\n")
    done = {(row["domain"], int(row["seed"])) for row in csv.DictReader(RESULTS.read_text().splitlines())}
    for data in options.data:
        study = Study(options.program, options.workspace, data)
        for seed in options.seeds:
            if (study.domain, seed) not in done:
                row = {"domain": study.domain, "seed": seed, **(study.taught(seed) if seed else study.untaught())}
                print(row, flush=True)
                with RESULTS.open("a") as file:
                    csv.DictWriter(file, COLUMNS, lineterminator="\n").writerow(row)


if __name__ == "__main__":
    main()
