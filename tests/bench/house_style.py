"""Asks the pretrained model for long captions of 200 photographs in a house style, and checks them by rules of its own.

house_style.py build/bin/crosscap PHOTOGRAPHS
"""

import argparse
import re
import time
from pathlib import Path

from check_workspace import crosscap

PICTURES = 200
START = "ohwx,"
SENTENCES = 2
BANNED = ("the image", "appears to be", "in the background")


def obeys(caption: str) -> bool:
    has_banned = any(re.search(rf"\b{phrase}\b", caption, re.IGNORECASE) for phrase in BANNED)
    sentences = len(re.findall(r'[.!?]"?(?: [A-Z]|$)', caption))
    is_whole = caption.rstrip('"').endswith((".", "!", "?"))
    return caption.startswith(START + " ") and not has_banned and sentences <= SENTENCES and is_whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("photographs", type=Path)
    options = parser.parse_args()

    settings = {
        "vlm.prompt": "Describe this picture in detail.",
        "style.start": START,
        "style.sentences": str(SENTENCES),
        "style.banned": ",".join(BANNED),
    }
    flags = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    pictures = sorted(options.photographs.rglob("*.jpg"))[:PICTURES]
    start = time.perf_counter()
    result = crosscap(options.program, "caption", "--pretrained", *pictures, *flags)
    seconds = time.perf_counter() - start
    captions = [row["caption"] for row in result["captions"]]
    for caption in captions:
        print("  " if obeys(caption) else "! ", caption)
    print(f"{sum(map(obeys, captions))} of {len(pictures)} pictures got a caption that obeys the style, in {seconds:.0f} s")


if __name__ == "__main__":
    main()
