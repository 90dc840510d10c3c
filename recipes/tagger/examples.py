"""Training examples: speakers' streams of words laid end to end, with their cues and labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from clausula.cues.context import word_context
from clausula.detectors.default import tagger
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.records.units import labelled_spans
from clausula.records.words import Word
from clausula.text.marks import has_comma, plain, spelling
from recipes.tagger.roughening import roughen
from recipes.tagger.sources import Source

# AMI's acts differ from MRDA's, so they teach a head of their own, which does not ship.
HEADS = {"acts": tagger.HEADS["acts"], "ami_acts": tagger.HEADS["acts"]} | tagger.HEADS
UNLABELLED = -1
HIDDEN_SHARE = 0.06


@dataclass(frozen=True)
class Examples:
    """A row a word. `words` are numbers into `forms`, and `labels` has a column for each of HEADS."""

    forms: np.ndarray
    words: np.ndarray
    cues: np.ndarray
    labels: np.ndarray

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, **vars(self))
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Examples":
        return cls(**np.load(path))

    def texts(self) -> list[str]:
        forms = self.forms.tolist()
        return [forms[number] for number in self.words.tolist()]

    def followed_by(self, other: "Examples") -> "Examples":
        shifted = replace(other, words=other.words + len(self.forms))
        return Examples(*map(np.concatenate, zip(vars(self).values(), vars(shifted).values(), strict=True)))


def edition(sources: list[Source], seed: int) -> Examples:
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


def whole(source: Source) -> Examples:
    return lay_out((recording, source, False) for recording in source.recordings)


def excerpts(recording: Recording, rng: np.random.Generator, longest: int = 240) -> Iterator[Recording]:
    """Runs of whole units, listed unit by unit: mostly long, but some as short as a voice message."""
    spans = labelled_spans(recording.words)
    while spans:
        size = int(rng.integers(1, 6) if rng.random() < 0.65 else rng.integers(6, longest))
        taken, spans = spans[:size], spans[size:]
        yield replace(recording, words=tuple(recording.words[position] for span in taken for position in span))


def lay_out(examples: Iterable[tuple[Recording, Source, bool]]) -> Examples:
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
    return Examples(np.array(list(numbers)), np.concatenate(words), np.concatenate(cues), np.concatenate(labels))


def label(stream: list[Word], source: Source) -> np.ndarray:
    """One speaker's labels, a column for each head."""
    columns = {head: np.full(len(stream), UNLABELLED) for head in HEADS}
    classes = {None: 0, "untyped": 1, "backchannel": 1} | {
        name: number for number, name in enumerate(HEADS[source.head])
    }
    ends = columns[source.head] = np.array([classes[word.closes] for word in stream])
    ends[-1] = ends[-1] or 1
    if source.head == "sentences":
        columns["acts"][[word.closes == "backchannel" for word in stream]] = HEADS["acts"].index("backchannel")
    if source.is_prose:
        spellings = [spelling(word.text) for word in stream]
        case = [(len(stem) > 1 and stem.isupper()) + stem[:1].isupper() for _, stem, _ in spellings]
        columns["comma"] = np.where(ends > 0, UNLABELLED, [has_comma(word.text) for word in stream])
        # A capital that opens a sentence says nothing about the word itself.
        columns["case"] = np.where((np.roll(ends, 1) > 0) | (not source.has_capitals), UNLABELLED, case)
    return np.column_stack(list(columns.values())).astype(np.int8)
