"""Captions photographs with a tuned SmolVLM, through llama.cpp's llama-server and natively. Prints one JSON object.

The run goes through `export --merged` and llama.cpp's own converter, and is served on loopback with a key.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from measuring import measured

KEY = "a-key-for-this-check"


def wait_until_up(server: subprocess.Popen[bytes], address: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while server.poll() is None:
        try:
            direct.open(f"{address}/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.5)
    raise SystemExit("llama-server ended before it served")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("run")
    parser.add_argument("photographs", type=Path)
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--converter", type=Path, required=True, help="convert_hf_to_gguf.py of llama.cpp")
    parser.add_argument("--llama-server", default="llama-server")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, socket.socket() as probe:
        language, projector = Path(scratch) / "smolvlm.gguf", Path(scratch) / "projector.gguf"
        merged = Path(scratch) / "merged"
        measured([options.crosscap, "--json", "-C", options.workspace, "export", options.run, merged, "--merged"])
        for file, flags in (language, []), (projector, ["--mmproj"]):
            output: list[str | Path] = ["--outfile", file, "--outtype", "f32"]
            subprocess.check_call([sys.executable, options.converter, merged, *output, *flags], stdout=2)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        address = f"http://127.0.0.1:{port}"
        serve = [options.llama_server, "-m", language, "--mmproj", projector, "--port", str(port), "--api-key", KEY]
        caption: list[str | Path] = [options.crosscap, "--json", "-q", "caption", options.photographs]
        with subprocess.Popen([*serve, "--host", "127.0.0.1", "-c", "4096"], stdout=2) as server:
            try:
                wait_until_up(server, address)
                own = {"CROSSCAP_API_KEY": KEY, "CROSSCAP_API_KEY_URL": f"{address}/v1"}
                served = measured([*caption, "--server", address, "--set=server.timeout=900"], own)
                wrong = {**os.environ, **own, "CROSSCAP_API_KEY": "another"}
                refusal = subprocess.run([*caption, "--server", address], env=wrong, capture_output=True, check=False)
            finally:
                server.kill()
        of_run = ["-C", options.workspace, "caption", options.run, options.photographs]
        native = measured([options.crosscap, "--json", "-q", *of_run])
    pairs = zip(served["captions"], native["captions"], strict=True)
    result = {
        "captions": [{"server": one["caption"], "native": other["caption"]} for one, other in pairs],
        "seconds": {"server": served["seconds"], "native": native["seconds"]},
        "with_a_wrong_key": json.loads(refusal.stdout),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
