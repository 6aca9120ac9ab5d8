"""Times BLEU, METEOR, ROUGE-L and CIDEr-D: `crosscap score` beside pycocoevalcap, which needs Java.

The two alternate on the same files and cores, and each time is of the whole command. Crosscap's first run, which
indexes the paraphrase table, is reported apart. Prints one JSON object.
"""

import argparse
import importlib.util
import json
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from measuring import comparison, measured


def captions_by_image(records: list[dict[str, str]]) -> dict[str, list[dict[str, str]]]:
    captions = defaultdict(list)
    for record in records:
        captions[record["image_id"]].append(record)
    return captions


def run_peer(references_file: Path, results_file: Path) -> None:
    """As COCOEvalCap.evaluate does it, without SPICE."""
    from pycocoevalcap.bleu.bleu import Bleu
    from pycocoevalcap.cider.cider import Cider
    from pycocoevalcap.meteor.meteor import Meteor
    from pycocoevalcap.rouge.rouge import Rouge
    from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

    results = captions_by_image(json.loads(results_file.read_bytes()))
    references = captions_by_image(json.loads(references_file.read_bytes())["annotations"])
    tokenizer = PTBTokenizer()
    texts = tokenizer.tokenize({image: references[image] for image in results}), tokenizer.tokenize(results)
    scorers = {"METEOR": Meteor(), "ROUGE_L": Rouge(), "CIDEr": Cider()}
    corpus = {f"Bleu_{order}": score for order, score in enumerate(Bleu(4).compute_score(*texts)[0], 1)}
    corpus |= {name: float(scorer.compute_score(*texts)[0]) for name, scorer in scorers.items()}
    print(json.dumps({"corpus": corpus}))


def write_sets(sources: Sequence[Path], count: int, folder: Path) -> tuple[Path, Path]:
    """`count` images, each with one human caption as its result and the others as its references.

    If the sources have too few, they come again with another caption as the result.
    """
    pool: list[list[str]] = []
    for source in sources:
        for records in captions_by_image(json.loads(source.read_bytes())["annotations"]).values():
            if len(records) > 1:
                pool.append([" ".join(record["caption"].split()) for record in records])
    random.Random(0).shuffle(pool)
    results, annotations = [], []
    for image in range(count):
        captions = list(pool[image % len(pool)])
        results.append({"image_id": image, "caption": captions.pop(image // len(pool) % len(captions))})
        annotations += [{"image_id": image, "caption": caption} for caption in captions]
    files = folder / "references.json", folder / "results.json"
    files[0].write_text(json.dumps({"annotations": annotations}))
    files[1].write_text(json.dumps(results))
    return files


def paraphrase_table() -> Path:
    package = importlib.util.find_spec("pycocoevalcap")
    if package is None or not package.submodule_search_locations:
        sys.exit("the peer is missing: pip install pycocoevalcap")
    return Path(next(iter(package.submodule_search_locations))) / "meteor/data/paraphrase-en.gz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captions", type=Path, nargs="+", help="COCO captions files to draw the images from")
    parser.add_argument("--crosscap", type=Path, default=Path("build/bin/crosscap"))
    parser.add_argument("--count", type=int, default=5000, help="how many images to score")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        run_peer(*arguments.captions)
        return

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        references, results = write_sets(arguments.captions, arguments.count, folder)
        ours = [arguments.crosscap, "--json", "--quiet", "score", "--references", references, "--results", results]
        ours += ["--metrics", "bleu,meteor,rouge,cider", "--paraphrases", paraphrase_table()]
        peer: list[str | Path] = [sys.executable, __file__, "--peer", references, results]
        cache = {"XDG_CACHE_HOME": scratch}
        first = measured(ours, cache)
        own, theirs = zip(*((measured(ours, cache), measured(peer)) for _ in range(arguments.rounds)))

    difference = max(abs(first["corpus"][key] - score) for key, score in theirs[0]["corpus"].items())
    report = comparison(own, {"pycocoevalcap": theirs}, first_run_seconds=first["seconds"], difference=difference)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
