"""One pass of training: the next passages of every text, and some timed English that the English tagger labels."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from clausula.detectors.default import tagger
from clausula.detectors.default.tagging import shipped_tagger
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.records.words import UNIT_TYPES, Word
from recipes.multilingual.speaking import Timing, spontaneous
from recipes.multilingual.texts import Text, read_texts, shares
from recipes.tagger.examples import HEADS, HIDDEN_SHARE, UNLABELLED, Examples, excerpts, lay_out
from recipes.tagger.roughening import roughen
from recipes.tagger.sources import Source, training_sources

# The share of an edition that each of the English tagger's sources has.
ENGLISH_SHARES = {"mrda": 0.05, "ami sentences": 0.05, "timed calls": 0.02, "speeches": 0.02}
TIMED_SHARE = 0.25
SPONTANEOUS_SHARES = {True: 0.6, False: 0.12}
"""For dialogue and for other text."""


@dataclass(frozen=True)
class Editions:
    texts: list[Text]
    english: dict[str, Source]
    timings: list[Timing]

    @classmethod
    def read(cls, root: Path) -> "Editions":
        english = training_sources(root)
        timings = [Timing.of(english[name].recordings[:20]) for name in ("ami sentences", "timed calls")]
        return cls(list(read_texts(root)), english, timings)

    def make(self, number: int, size: int, seed: int) -> tuple[Examples, np.ndarray]:
        """About `size` words, and the English tagger's scores for those that are English."""
        rng = np.random.default_rng([seed, number])
        english = self._english(size, rng)
        others = self._others(number, size * (1 - sum(ENGLISH_SHARES.values())), rng)
        scores = _english_scores(english)
        return english.followed_by(others), np.pad(scores, ((0, len(others.words)), (0, 0)), constant_values=np.nan)

    def _english(self, size: int, rng: np.random.Generator) -> Examples:
        chosen = []
        for name, share in ENGLISH_SHARES.items():
            source, wanted = self.english[name], share * size
            while wanted > 0:
                recording = source.recordings[rng.integers(len(source.recordings))]
                first = rng.integers(max(len(recording.words) - 1500, 1))
                part = replace(recording, words=recording.words[first : first + 1500])
                for excerpt in list(excerpts(part, rng, longest=40))[1:-1] or [part]:
                    rough = roughen(excerpt, rng)
                    is_hidden = Timeline.of(rough.words).is_timed and rng.random() < HIDDEN_SHARE
                    chosen.append((rough, source, is_hidden))
                    wanted -= len(rough.words)
        return lay_out(chosen[index] for index in rng.permutation(len(chosen)))

    def _others(self, number: int, size: float, rng: np.random.Generator) -> Examples:
        chosen = []
        for text, share in zip(self.texts, shares(self.texts), strict=True):
            count = share * size / text.size * len(text.passages)
            for index in range(round(number * count), round((number + 1) * count)):
                is_spontaneous = rng.random() < SPONTANEOUS_SHARES[text.is_dialogue]
                passage = self._spoken(text, text.passages[index % len(text.passages)], is_spontaneous, rng)
                # Added words leave capitals where sentences used to begin.
                source = Source([], "sentences", is_prose=True, has_capitals=text.has_capitals and not is_spontaneous)
                chosen += [(roughen(excerpt, rng), source, False) for excerpt in excerpts(passage, rng, longest=120)]
        return _with_acts(lay_out(chosen[index] for index in rng.permutation(len(chosen))))

    def _spoken(self, text: Text, lines: list[str], is_spontaneous: bool, rng: np.random.Generator) -> Recording:
        words = [
            word for turn, line in enumerate(lines) for word in text.words(line, "AB"[turn % 2 * text.is_dialogue])
        ]
        if not words:
            return Recording()
        if text.language == "tr":
            words = [word._replace(text=word.text.replace("I", "ı")) if "I" in word.text else word for word in words]
        if is_spontaneous:
            words = spontaneous(words, text.language, rng)
        is_timed = rng.random() < TIMED_SHARE
        if is_timed:
            words = self.timings[0 if is_spontaneous or rng.random() < 0.3 else 1].timed(words, rng)
        if rng.random() < (0.3 if is_timed else 0.8):
            words = [Word(word.text, word.start, word.end, None, word.closes) for word in words]
        return Recording(tuple(words))


def _with_acts(examples: Examples) -> Examples:
    """A sentence ends an act too. Whether an act ends at a comma is unknown, and is left for English to teach."""
    acts, sentences, comma = (examples.labels[:, list(HEADS).index(head)] for head in ("acts", "sentences", "comma"))
    as_acts = np.array([0, *(1 + UNIT_TYPES.index(name) for name in HEADS["sentences"][1:])])
    is_open = acts == UNLABELLED
    acts[is_open] = np.where(comma == 1, UNLABELLED, as_acts[sentences])[is_open]
    return examples


def _english_scores(examples: Examples) -> np.ndarray:
    everything = [np.arange(len(examples.words))]
    found = shipped_tagger("english").tag(examples.texts(), examples.cues.astype(np.float32), everything)
    edges = np.cumsum([len(classes) for classes in tagger.HEADS.values()])[:-1]
    heads = dict(zip(tagger.HEADS, np.split(found, edges, axis=1), strict=True))
    columns = [heads.get(head, np.ones((len(examples.words), len(classes)))) for head, classes in HEADS.items()]
    return np.log(np.hstack(columns) + 1e-6).astype(np.float16)
