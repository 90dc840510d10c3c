"""Recordings with known word times, and how an aligner does on them."""

import resource
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import NamedTuple

import numpy as np

from clausula.formats.audio import AudioArray
from clausula.records.audio import SAMPLE_RATE, Audio
from clausula.records.errors import ClausulaError
from clausula.records.words import Word
from clausula.runtime.arrays import Samples
from clausula.speech.align.alignment import align

TOLERANCE = 0.1


class Reference(NamedTuple):
    word: Word
    counted: bool = True
    is_utterance: bool = False
    """Whether the word's times are those of its whole utterance."""

    def agrees_with(self, word: Word) -> bool:
        if word.start is None:
            return False
        middle = (word.start + word.end) / 2
        if self.is_utterance:
            return self.word.start <= middle <= self.word.end
        return abs(middle - (self.word.start + self.word.end) / 2) < TOLERANCE + 1e-6


@dataclass(frozen=True)
class Trial:
    references: Sequence[Reference]
    audio: Audio
    seconds: float
    given: Sequence[Word] = ()
    """What the aligner is told, if it is more than the bare words."""


@dataclass(frozen=True)
class Joined:
    """Recordings end to end."""

    parts: Sequence[Audio]
    name: str = "joined"

    def blocks(self, rate: int = SAMPLE_RATE) -> Iterator[Samples]:
        return (block for part in self.parts for block in part.blocks(rate))

    def native_rate(self) -> int:
        return SAMPLE_RATE


def trial_of(references: Sequence[Reference], audio: Audio) -> Trial:
    return Trial(references, audio, sum(block.shape[1] for block in audio.blocks()) / SAMPLE_RATE)


def samples_of(audio: Audio) -> Samples:
    return np.concatenate([block.mean(axis=0) for block in audio.blocks()])


def shifted(references: Sequence[Reference], seconds: float) -> list[Reference]:
    return [
        Reference(word._replace(start=word.start + seconds, end=word.end + seconds) if word.end else word, *rest)
        for word, *rest in references
    ]


def by_clausula(trial: Trial) -> Sequence[Word]:
    return align(trial.given or [Word(word.text, speaker=word.speaker) for word, *_ in trial.references], trial.audio)


def report(label: str, trials: Sequence[Trial], aligner: Callable[[Trial], Sequence[Word]] = by_clausula) -> None:
    placed, right, refused = [], [], 0
    began = time.process_time()
    for trial in trials:
        try:
            aligned = aligner(trial)
        except ClausulaError:
            aligned, refused = [Word("")] * len(trial.references), refused + 1
        counted = [(word, truth) for word, truth in zip(aligned, trial.references, strict=True) if truth.counted]
        placed += [word.start is not None for word, _ in counted]
        right += [truth.agrees_with(word) for word, truth in counted if truth.word.start is not None]
    seconds = sum(trial.seconds for trial in trials)
    print(
        f"{label:40} {seconds / 60:5.0f} min {len(placed):6} words  placed {np.mean(placed):6.1%}  "
        f"right {f'{np.mean(right):.1%}' if right else '-':>6}  refused {refused}/{len(trials)}  "
        f"{seconds / (time.process_time() - began):4.0f} x real time",
        flush=True,
    )


def opening(trial: Trial, seconds: float) -> Trial:
    """The first part of a recording, up to the end of a word or utterance."""
    references = [entry for entry in trial.references if entry.word.end is not None and entry.word.end < seconds]
    seconds = references[-1].word.end if references[-1].is_utterance else seconds
    samples = samples_of(trial.audio)[: round(seconds * SAMPLE_RATE)]
    return Trial(references, AudioArray.of(samples, SAMPLE_RATE), seconds)


def unsaid(trial: Trial) -> list[Reference]:
    """A trial's words, for use with other audio."""
    return [Reference(Word(entry.word.text)) for entry in trial.references]


def noisy(trial: Trial, random: np.random.Generator) -> Trial:
    """With white noise at 10 dB."""
    samples = samples_of(trial.audio)
    noise = random.normal(0, samples.std() / 10**0.5, len(samples))
    return replace(trial, audio=AudioArray.of(samples + noise, SAMPLE_RATE))


def report_end_to_end(label: str, trials: Iterable[Trial], hours: float) -> None:
    """One long recording made of the trials, repeated as needed, and the memory that it takes."""
    references, parts, seconds = [], [], 0.0
    for trial in cycle(trials):
        references += shifted(trial.references, seconds)
        parts.append(trial.audio)
        seconds += trial.seconds
        if seconds >= 3600 * hours:
            break
    report(label, [Trial(references, Joined(parts), seconds)])
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def report_scores(label: str, trials: Iterable[Trial]) -> None:
    """How well scores find the tenth of the words that are swapped for others of the same transcript."""
    random = np.random.default_rng(0)
    true, swapped = [], []
    for trial in trials:
        said = [entry.word.text for entry in trial.references]
        texts = [said[random.integers(len(said))] if random.random() < 0.1 else text for text in said]
        for word, text in zip(align(list(map(Word, texts)), trial.audio), said, strict=True):
            if word.score is not None:
                (true if word.text == text else swapped).append(word.score)
    area = np.mean((1 + np.sign(np.subtract.outer(true, swapped))) / 2)
    print(
        f"{label:40} under 0.5: {np.less(swapped, 0.5).mean():.0%} of {len(swapped)} swapped words, "
        f"{np.less(true, 0.5).mean():.0%} of {len(true)} true ones; area under the ROC curve {area:.2f}"
    )
