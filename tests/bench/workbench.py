"""Times the workbench under Xvfb, on generated data of the full benchmark's size. Prints one JSON object.

It needs xvfb-run and xdotool. Training runs alternate between the window, with its Training panel in sight, and the
command line.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measuring import measured

STEPS = 150
REVIEWED = 100_000


def seconds_to_window(program: Path) -> float:
    start = time.perf_counter()
    with subprocess.Popen([program]) as process:
        search = ["xdotool", "search", "--onlyvisible", "--all", "--pid", str(process.pid), "--name", "Crosscap"]
        while subprocess.run(search, stdout=subprocess.DEVNULL, check=False).returncode != 0:
            if process.poll() is not None:
                sys.exit(f"{program} ended without a window")
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        process.terminate()
    return seconds


def training_seconds(sample: Path, run: str) -> float:
    last = (sample / "runs" / run / "events.jsonl").read_text().splitlines()[-1]
    return float(json.loads(last)["seconds"])


def watching(build: Path, folder: Path, rounds: int) -> dict[str, Any]:
    sample, experiment = folder / "sample", folder / "experiment.toml"
    crosscap: list[str | Path] = [build / "bin/crosscap", "--json", "-q", "-C", sample]
    measured([*crosscap, "init", sample, "--sample"])
    measured([*crosscap, "features"])
    experiment.write_text(f'method = "lsml"\ntrain.steps = {STEPS}\n')
    stalls, costs = [], []
    for index in range(rounds):
        watched = measured([build / "tests/workbench_speed", "watch", sample, f"watched{index}", experiment])
        measured([*crosscap, "train", experiment, "--name", f"alone{index}"])
        stalls.append(watched["longest_stall_ms"])
        costs.append(training_seconds(sample, f"watched{index}") / training_seconds(sample, f"alone{index}") - 1)
    return {"longest_stall_ms": max(stalls), "share_lost": statistics.median(costs), "shares_lost": costs}


def reviewing(build: Path, folder: Path, photographs: Path) -> dict[str, Any]:
    """Of a folder in which a few real photographs stand under many names, each with a caption beside it."""
    pictures, workspace = folder / "pictures", folder / "reviewing"
    originals = [Path(shutil.copy(file, folder)) for file in sorted(photographs.rglob("*.jpg"))[:200]]
    if not originals:
        sys.exit(f"{photographs} holds no .jpg files")
    for index in range(REVIEWED):
        picture = pictures / f"{index // 1000:03}" / f"{index:06}.jpg"
        picture.parent.mkdir(parents=True, exist_ok=True)
        picture.hardlink_to(originals[index % len(originals)])
        picture.with_suffix(".txt").write_text(f"Photograph {index} shows some things that stand beside other things.\n")
    measured([build / "bin/crosscap", "--json", "-q", "init", workspace])
    return measured([build / "tests/workbench_speed", "review", workspace, pictures])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of data_scale.py's data, which is generated if it is absent")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--review", action="store_true", help="time only the Review panel; folder holds photographs")
    parser.add_argument("--on-display", action="store_true", help="use DISPLAY, and not Xvfb")
    options = parser.parse_args()
    if not options.on_display:
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24", sys.executable, *sys.argv, "--on-display"])

    if options.review:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CONFIG_HOME"] = scratch
            print(json.dumps({"notes": reviewing(options.build, Path(scratch), options.folder)}, indent=2))
        return

    workspace = options.folder / "workspace"
    if not workspace.exists():
        generator = Path(__file__).with_name("data_scale.py")
        subprocess.run(
            [sys.executable, generator, options.build / "bin/crosscap", options.folder], stdout=sys.stderr, check=True
        )
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch  # the user's layout and recent workspaces stay as they are
        starts = [seconds_to_window(options.build / "bin/crosscap-workbench") for _ in range(options.rounds)]
        notes = {
            "seconds_to_window": statistics.median(starts),
            "training": watching(options.build, Path(scratch), options.rounds),
            **{job: measured([options.build / "tests/workbench_speed", job, workspace]) for job in ("browse", "pan")},
        }
    print(json.dumps({"notes": notes}, indent=2))


if __name__ == "__main__":
    main()
