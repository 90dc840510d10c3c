"""Training examples: speakers' streams of words laid end to end, with their cues and labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from clausula.cues.context import word_context
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.records.units import labelled_spans
from clausula.records.words import UNIT_TYPES, Word
from clausula.text.marks import has_comma, plain, spelling
from recipes.tagger.roughening import roughen
from recipes.tagger.sources import Source

# Each head's classes. For the first three, class 0 means that no unit ends here.
HEADS = {
    "acts": ("none", *UNIT_TYPES),
    "ami_acts": ("none", *UNIT_TYPES),
    "sentences": ("none", "statement", "question", "incomplete"),
    "comma": ("none", "comma"),
    "case": ("lower", "capital", "upper"),
}
UNLABELLED = -1
HIDDEN_SHARE = 0.06


@dataclass(frozen=True)
class Tape:
    """`words` are numbers into `forms`."""

    forms: np.ndarray
    words: np.ndarray
    cues: np.ndarray
    labels: np.ndarray

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, **vars(self))
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Tape":
        return cls(**np.load(path))


def edition(sources: list[Source], seed: int) -> Tape:
    """One pass over the training data, cut into excerpts that are each roughened in their own way."""
    rng = np.random.default_rng(seed)
    examples = [
        (excerpt, source)
        for source in sources
        for share in np.diff(np.minimum(np.arange(np.ceil(source.passes) + 1), source.passes))
        for recording in source.recordings
        for excerpt in excerpts(recording, rng)
        if rng.random() < share
    ]

    def roughened() -> Iterator[tuple[Recording, Source, bool]]:
        for index in rng.permutation(len(examples)):
            recording = roughen(examples[index][0], rng)
            yield recording, examples[index][1], recording.words[0].start is not None and rng.random() < HIDDEN_SHARE

    return lay_out(roughened())


def whole(source: Source) -> Tape:
    return lay_out((recording, source, False) for recording in source.recordings)


def excerpts(recording: Recording, rng: np.random.Generator) -> Iterator[Recording]:
    """Runs of whole units, listed unit by unit: mostly long, but some as short as a voice message."""
    spans = labelled_spans(recording.words)
    while spans:
        size = int(rng.integers(1, 6) if rng.random() < 0.65 else rng.integers(6, 240))
        taken, spans = spans[:size], spans[size:]
        yield replace(recording, words=tuple(recording.words[position] for span in taken for position in span))


def lay_out(examples: Iterable[tuple[Recording, Source, bool]]) -> Tape:
    numbers: dict[str, int] = {}
    words, cues, labels = [], [], []
    for recording, source, hidden in examples:
        forms = [plain(word.text)[:60] for word in recording.words]
        timeline = Timeline.of(recording.words)
        own = np.array([numbers.setdefault("" if hidden else form, len(numbers)) for form in forms], dtype=np.int32)
        order = np.concatenate(timeline.streams)
        words.append(own[order])
        cues.append(word_context(timeline, [len(form) for form in forms])[order].astype(np.float16))
        labels += [label([recording.words[position] for position in stream], source) for stream in timeline.streams]
    return Tape(np.array(list(numbers)), np.concatenate(words), np.concatenate(cues), np.concatenate(labels))


def label(stream: list[Word], source: Source) -> np.ndarray:
    """One speaker's labels, a column for each head."""
    columns = {head: np.full(len(stream), UNLABELLED) for head in HEADS}
    classes = {None: 0, "untyped": 1} | {name: number for number, name in enumerate(HEADS[source.head])}
    ends = columns[source.head] = np.array([classes[word.closes] for word in stream])
    ends[-1] = ends[-1] or 1
    if source.is_prose:
        spellings = [spelling(word.text) for word in stream]
        case = [(len(stem) > 1 and stem.isupper()) + stem[:1].isupper() for _, stem, _ in spellings]
        columns["comma"] = np.where(ends > 0, UNLABELLED, [has_comma(word.text) for word in stream])
        # A capital that opens a sentence says nothing about the word itself.
        columns["case"] = np.where(np.roll(ends, 1) > 0, UNLABELLED, case)
    return np.column_stack(list(columns.values())).astype(np.int8)
