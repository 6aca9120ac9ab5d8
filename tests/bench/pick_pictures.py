"""Adds to a workspace a selection DOMAIN-COUNT of each source of a run, as a target for other runs.

It holds the run's training pictures, whose features are cached, and then the first of its test pictures.
"""
import argparse
import json
import tomllib
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("run")
    parser.add_argument("count", type=int)
    options = parser.parse_args()
    file = options.workspace / "crosscap.toml"
    listed = {domain["name"] for domain in tomllib.loads(file.read_text())["domain"]}
    run = options.workspace / "runs" / options.run
    splits = json.loads((run / "splits.json").read_bytes())["domains"]
    for source in json.loads((run / "run.json").read_bytes())["settings"]["sources"]:
        name = f"{source}-{options.count}"
        ids = sorted((splits[source]["train"] + splits[source]["test"])[: options.count])
        if name not in listed:
            with file.open("a") as out:
                out.write(f'\n[[domain]]\nname = "{name}"\nparent = "{source}"\nids = {json.dumps(ids)}\n')


if __name__ == "__main__":
    main()
