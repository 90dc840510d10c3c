"""Rebuild the multilingual tagger: python -m recipes.multilingual CORPORA WORK. Run it again to resume."""

import argparse
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch

from clausula.corpora.catalogue import CORPORA
from clausula.detectors.storage import SHIPPED
from recipes.hub import revisions
from recipes.multilingual.editions import Editions
from recipes.multilingual.pruning import build_vocabulary
from recipes.tagger.examples import Examples, whole
from recipes.tagger.export import export
from recipes.tagger.network import Network
from recipes.tagger.sources import Source
from recipes.tagger.training import Dataset, Schedule, progress_scores, train
from recipes.tagger.vocabulary import Vocabulary

LAYERS = 6
"""More would not reach 10,000 words a second on two cores."""
DEV_WORDS = {"talks": 3000, "records": 1200, "conversation": 900, "polish-conversation": 4000}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("work", type=Path, help="a folder for examples and checkpoints")
    parser.add_argument("--encoder", default="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
    parser.add_argument("--passes", type=int, default=16, help="passes, each over a new edition of the data")
    parser.add_argument("--words", type=int, default=250_000, help="the size of an edition")
    parser.add_argument("--output", type=Path, default=SHIPPED / "multilingual.onnx", help="where to write the model")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def dev_examples(root: Path, corpus: str) -> Examples:
    """The beginning of each language's dev split, which is enough to show how training goes."""
    left, recordings = {}, []
    for recording in CORPORA[corpus].read(root, "dev"):
        table = recording.name.partition("/")[0]
        if not table.startswith("en-") and left.setdefault(table, DEV_WORDS[corpus]) > 0:
            recordings.append(replace(recording, words=recording.words[: left[table]]))
            left[table] -= len(recording.words)
    return whole(Source(recordings, "sentences"))


def main() -> None:
    options = parse_arguments()
    options.work.mkdir(parents=True, exist_ok=True)
    editions = cache(lambda: Editions.read(options.corpora))
    if not (path := options.work / "vocabulary.npz").exists():
        build_vocabulary(options.encoder, editions().texts).save(path)
    torch.manual_seed(options.seed)
    vocabulary = Vocabulary.load(path)
    network = Network(options.encoder, pooled=False, recurrent=192, dropout=0, layers=LAYERS, vocabulary=vocabulary)
    checks = {corpus: Dataset(dev_examples(options.corpora, corpus), network) for corpus in DEV_WORDS}

    def dataset_for(number: int) -> Dataset:
        if not (path := options.work / f"edition-{number}.npz").exists():
            examples, scores = editions().make(number, options.words, options.seed)
            np.save(path.with_suffix(".teacher.npy"), scores)
            examples.save(path)
        return Dataset(Examples.load(path), network, np.load(path.with_suffix(".teacher.npy")))

    def report() -> str:
        return ", ".join(f"{corpus} {progress_scores(network, each, threshold=0.3)}" for corpus, each in checks.items())

    schedule = Schedule(options.passes, 3, 2e-4, 1.5e-3, warm_up=0.25, decay=0.7 * options.passes, batches_per_step=4)
    train(network, dataset_for, schedule, options.seed, options.work / "tagger.pt", report)
    languages = sorted({"en", *(path.name for path in (options.corpora / "languages" / "train").iterdir())})
    export(network, options.output, languages, revisions(options.encoder))


if __name__ == "__main__":
    main()
