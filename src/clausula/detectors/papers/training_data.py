"""Labelled recordings as one table to train on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.registry import needs
from clausula.detectors.papers.gaps import GapTable, features_of, is_text, stream_order
from clausula.detectors.papers.languages import KnownLanguages
from clausula.detectors.protocol import Training
from clausula.records.errors import ClausulaError
from clausula.runtime.arrays import Flags, Floats, Indices


@dataclass(frozen=True, eq=False)
class TrainingData:
    """Gaps with their answers. `features` are those asked for that vary, and `recording` numbers each gap's source."""

    gaps: GapTable
    is_boundary: Flags
    features: tuple[str, ...]
    recording: Indices
    languages: KnownLanguages

    @classmethod
    def of(cls, examples: Sequence[Evidence], training: Training, *, with_text: bool = False) -> "TrainingData":
        """The columns of word n-grams are large, and are built only `with_text`."""
        wanted = features_of(training.families)
        examples = [example for example in examples if example.recording.words]
        if not examples:
            raise ClausulaError("the training data has no words")
        parts, labels = [], []
        for number, example in enumerate(examples, 1):
            if example.recording.audio is not None and "audio" in needs(wanted):
                training.progress(f"measuring {example.recording.name or 'a recording'} ({number} of {len(examples)})")
            parts.append(GapTable.of(example, [name for name in wanted if with_text or not is_text(name)]))
            labels.append(np.array([bool(word.closes) for word in example.recording.words])[stream_order(example)])
        gaps = GapTable.joined(parts)
        is_boundary = np.concatenate(labels) | gaps.is_last
        inner = is_boundary[~gaps.is_last]
        if not inner.any():
            raise ClausulaError(
                "the training data has no boundaries to learn from: no labelled units or sentence marks"
            )
        if inner.all():
            raise ClausulaError("the training data has a boundary after every word, so there is nothing to tell apart")
        features = tuple(name for name in wanted if is_text(name) or varies(gaps.column(name)[~gaps.is_last]))
        if not features:
            raise ClausulaError(f"the training data has no {' or '.join(training.families or ())} features that vary")
        recording = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return cls(gaps, is_boundary, features, recording, KnownLanguages.of(examples))

    def only(self, rows: Flags) -> "TrainingData":
        return replace(
            self, gaps=self.gaps.only(rows), is_boundary=self.is_boundary[rows], recording=self.recording[rows]
        )

    @property
    def prior(self) -> float:
        """The smoothed share of boundaries among the gaps, leaving out each speaker's last."""
        inner = self.is_boundary[~self.gaps.is_last]
        return float((inner.sum() + 0.5) / (len(inner) + 1))


def varies(column: Floats) -> bool:
    """Whether it takes two different values, NaN aside."""
    return bool(np.fmin.reduce(column, initial=np.inf) < np.fmax.reduce(column, initial=-np.inf))
