"""Time every feature of an hour of timed speech against RAPT's pitch alone, by CPU time on one core.

pip install pysptk "setuptools<80"
python -m benchmarks.features CORPORA
"""

import argparse
import time
from collections.abc import Callable
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import pysptk

from clausula.corpora.catalogue import CORPORA
from clausula.cues.evidence import Evidence
from clausula.cues.table import FAMILIES, feature_table
from clausula.formats.audio import AudioArray
from clausula.records.audio import FRAME_STEP, SAMPLE_RATE
from clausula.records.gestures import Gesture
from clausula.records.recording import Recording
from clausula.records.words import Phone, Word
from clausula.runtime.arrays import Samples
from clausula.segmenting.features import features_csv
from clausula.signal.pitch.tracker import CEILING, FLOOR
from clausula.speech.align.pronunciation import pronunciations

HOUR = 3600
RUNS = 3


def an_hour(corpora: Path) -> tuple[Samples, list[Word], float]:
    """Interviews end to end, their words, and the seconds that it takes to decode an hour of them."""
    pieces, words, offset, decoding = [], [], 0.0, 0.0
    for recording in CORPORA["interviews"].read(corpora, "train"):
        began = time.process_time()
        pieces.append(np.concatenate([block[0] for block in recording.audio.blocks()]))
        decoding += time.process_time() - began
        words += [moved(word, offset) for word in recording.words if word.end and word.end + offset < HOUR]
        offset += len(pieces[-1]) / SAMPLE_RATE
        if offset >= HOUR:
            break
    return np.concatenate(pieces)[: HOUR * SAMPLE_RATE], words, decoding * HOUR / offset


def moved(word: Word, seconds: float) -> Word:
    """The corpus has no phones, so the dictionary's are spread over the word to give the duration features work."""
    start, end = word.start + seconds, word.end + seconds
    labels = next(chain(pronunciations(word.text), [()]))
    edges = pairwise(np.linspace(start, end, len(labels) + 1).tolist())
    phones = tuple(Phone(label, *span) for label, span in zip(labels, edges, strict=True))
    return word._replace(start=start, end=end, phones=phones)


def seconds_for(work: Callable[[], object], runs: int = RUNS) -> float:
    seconds = []
    for _ in range(runs):
        began = time.process_time()
        work()
        seconds.append(time.process_time() - began)
    return min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds interviews/")
    samples, words, decoding = an_hour(parser.parse_args().corpora)
    gestures = tuple(Gesture(word.start, word.start + 1, word.speaker) for word in words[::20])
    recording = Recording(tuple(words), audio=AudioArray.of(samples, SAMPLE_RATE), gestures=gestures)
    sound = Evidence(recording).sound
    # RAPT gets a minute at a time, so that it is not slowed by holding the hour.
    minutes = np.array_split(samples * 32767, 60)

    def rapt() -> None:
        for minute in minutes:
            pysptk.rapt(minute, SAMPLE_RATE, round(FRAME_STEP * SAMPLE_RATE), min=FLOOR, max=CEILING)

    count = sum(len(family.features) for family in FAMILIES.values())
    rows = {
        "RAPT's pitch alone": seconds_for(rapt, runs=2),
        f"All {count} features, from samples": seconds_for(lambda: feature_table(Evidence(recording))),
        "of which pitch, energy and speech activity": seconds_for(lambda: Evidence(recording).sound),
        "of which the table": seconds_for(lambda: feature_table(Evidence(recording, sound))),
        "All features, from samples to CSV": seconds_for(lambda: features_csv([recording])),
        "Decoding Opus, which no row above includes": decoding,
    }
    print(f"| An hour, {len(words):,} words | CPU seconds |\n|---|---|")
    for name, seconds in rows.items():
        print(f"| {name} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
