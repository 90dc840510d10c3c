"""Score `Stream` on MRDA beside the offline result, and time each word.

python -m benchmarks.stream CORPORA [--split dev] [--meetings 2]
"""

import argparse
import time
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from clausula.detectors.registry import load_model
from clausula.evaluation.scores import Tally, tally
from clausula.pipeline.trials import Trial, compare_units, corpus_trials
from clausula.records.units import Unit
from clausula.records.words import Word
from clausula.segmenting.steps import Settings
from clausula.streaming.stream import Stream

TICK = 0.1


def replay(words: Sequence[Word]) -> tuple[list[Unit], list[float]]:
    """The units, and each word's cost in seconds of CPU.

    The clock ticks between words, so that no gap is judged by a word that a live stream would not yet have. A word's
    cost includes the ticks before it.
    """
    stream = Stream(units="acts", language="en")
    units: list[Unit] = []
    costs, tick = [], 0
    for word in words:
        began = time.process_time()
        while tick * TICK < word.start:
            units += stream.advance(tick * TICK)
            tick += 1
        units += stream.push(word)
        costs.append(time.process_time() - began)
    return units + stream.flush(), costs


def measure(trials: Iterable[Trial]) -> dict[str, float]:
    offline, live, costs = Tally(), Tally(), []
    for trial in trials:
        offline += tally(trial.run(Settings(load_model("default"))))
        units, word_costs = replay(trial.given.words)
        live += tally(compare_units(trial.reference, units))
        costs += word_costs
    milliseconds = 1000 * np.array(costs)
    return {
        "words": len(costs),
        "offline F1": offline.f1(),
        "stream F1": live.f1(),
        "median ms a word": float(np.median(milliseconds)),
        "99th percentile ms": float(np.quantile(milliseconds, 0.99)),
        "% of words within 25 ms": float(100 * np.mean(milliseconds <= 25)),
    }


def stream_figures(corpora: Path, split: str = "test", meetings: int | None = None) -> dict[str, float]:
    return measure(islice(corpus_trials("mrda", corpora, split), meetings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds icsi-mrda/")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--meetings", type=int, help="use only the first few")
    options = parser.parse_args()
    for name, value in stream_figures(options.corpora, options.split, options.meetings).items():
        print(f"{name}: {round(value, 2):,}")


if __name__ == "__main__":
    main()
