"""Written text made more like speech: hesitations, repeats, short answers, and the timing of English recordings."""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

import budoux
import numpy as np

from clausula.corpora.labels import tsv_rows
from clausula.cues.pause import pause_after
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.records.words import Ending, Word
from clausula.text.marks import has_comma, plain, spelling
from clausula.text.scripts import is_unspaced

_SHORTEST_CLAUSE = 4
_PARSERS = {"ja": budoux.load_default_japanese_parser(), "zh": budoux.load_default_traditional_chinese_parser()}


class SmallWords(NamedTuple):
    """What speakers of a language say and writers leave out. The lists are model-written, not drawn from a corpus."""

    hesitations: list[str]
    backchannels: list[str]
    openers: list[str]
    tags: list[str]


@cache
def small_words() -> dict[str, SmallWords]:
    rows = tsv_rows(Path(__file__).with_name("small_words.tsv"))
    return {row["language"]: SmallWords(*(row[name].split(",") for name in SmallWords._fields)) for row in rows}


def spontaneous(words: list[Word], language: str, rng: np.random.Generator) -> list[Word]:
    """The same sentences as someone might say them unprepared. Each call draws its own degree of disfluency."""
    small, degree = small_words()[language], rng.uniform(0.2, 1)
    hesitancy = degree * rng.choice([0.0, 0.04, 0.08])
    # Speech comes in shorter units than writing, above all where a comma may join whole sentences.
    splitting = degree * (0.7 if language == "zh" else 0.25)

    def phrase(choices: list[str], speaker: str | None, mark: str = "", closes: Ending | None = None) -> list[Word]:
        # The lists have the commonest first.
        text = choices[int(len(choices) * rng.random() ** 1.6)]
        *earlier, last = list(text) if is_unspaced(text[0]) else text.split()
        return [*(Word(token, speaker=speaker) for token in earlier), Word(last + mark, None, None, speaker, closes)]

    spoken: list[Word] = []
    for sentence in _clauses(words, splitting, rng):
        speaker, said = sentence[0].speaker, []
        opens, tags, answers, breaks_off = rng.random(4) / degree < (0.4, 0.1, 0.3, 0.06)
        if breaks_off and len(sentence) > _SHORTEST_CLAUSE:
            sentence = sentence[: rng.integers(2, len(sentence) - 1)]
            sentence[-1] = _bare(sentence[-1])._replace(closes="incomplete")
        if opens:
            said += phrase(small.openers, speaker, "," * (rng.random() < 0.5))
        groups = _phrases(sentence, language)
        for place, (group, chance) in enumerate(zip(groups, rng.random(len(groups)), strict=True)):
            # Speakers stumble most as they begin.
            chance /= 2.5 if place < 2 else 1
            word = group[0]
            if chance < hesitancy:
                said += phrase(small.hesitations, speaker)
            elif chance > 1 - 0.012 * degree and len(word.text) > 3:
                said.append(Word(plain(word.text)[: rng.integers(1, 4)] + "-" * rng.integers(2), speaker=speaker))
            elif chance - hesitancy < 0.025 * degree:
                said += map(_bare, chain.from_iterable(groups[place : place + rng.choice([1, 1, 1, 2, 2, 3])]))
            said += group
        if tags and not breaks_off:
            last = said.pop()
            said += [
                Word(spelling(last.text).stem + ",", speaker=speaker),
                *phrase(small.tags, speaker, "", last.closes),
            ]
        spoken += said
        while answers:
            spoken += phrase(small.backchannels, "B" if speaker == "A" else "A", "", "backchannel")
            answers = rng.random() < 0.25
    return spoken


def _phrases(sentence: list[Word], language: str) -> list[list[Word]]:
    """The stretches that a hesitation does not interrupt: words, which in Chinese and Japanese are several rows."""
    if language not in _PARSERS:
        return [[word] for word in sentence]
    edges = set(accumulate(map(len, _PARSERS[language].parse("".join(word.text for word in sentence)))))
    ends = accumulate(len(word.text) for word in sentence)
    stops = [place for place, end in enumerate(ends, 1) if end in edges]
    return [sentence[first:stop] for first, stop in pairwise([0, *stops])]


def _bare(word: Word) -> Word:
    return Word(spelling(word.text).stem, speaker=word.speaker)


def _clauses(words: list[Word], splitting: float, rng: np.random.Generator) -> list[list[Word]]:
    """The sentences, cut at a share of the commas that have a few words on either side."""
    clauses: list[list[Word]] = [[]]
    for place, word in enumerate(words):
        ahead = words[place + 1 : place + _SHORTEST_CLAUSE]
        if not word.closes and len(clauses[-1]) >= _SHORTEST_CLAUSE and has_comma(word.text):
            is_clause = not any(other.closes or has_comma(other.text) for other in ahead)
            word = _bare(word)._replace(closes="statement") if is_clause and rng.random() < splitting else word
        clauses[-1].append(word)
        if word.closes:
            clauses.append([])
    return clauses[:-1]


@dataclass(frozen=True)
class Timing:
    """The pause and the drawing out that real words had, by what followed them: nothing, a comma or an end."""

    samples: tuple[np.ndarray, ...]

    @classmethod
    def of(cls, recordings: list[Recording]) -> "Timing":
        kinds, values = [], []
        for recording in recordings:
            timeline = Timeline.of(recording.words)
            kinds.append(_gap_kinds(recording.words))
            stretch = (timeline.end - timeline.start) / _usual_durations(recording.words)
            values.append(np.column_stack([pause_after(timeline).clip(max=8), stretch]))
        kind, value = np.concatenate(kinds), np.concatenate(values)
        is_known = ~np.isnan(value).any(axis=1)
        return cls(tuple(value[is_known & (kind == number)] for number in range(3)))

    def timed(self, words: list[Word], rng: np.random.Generator) -> list[Word]:
        """The words one after another, each with the timing of a real word of its kind."""
        kinds, drawn = _gap_kinds(words), np.empty((len(words), 2))
        for number, samples in enumerate(self.samples):
            drawn[kinds == number] = samples[rng.integers(len(samples), size=np.sum(kinds == number))]
        pause, duration = drawn[:, 0], drawn[:, 1] * _usual_durations(words) * rng.lognormal(0, 0.15)
        # Speakers of other languages and in other settings pause more often, or less, than the ones measured.
        pause = np.where(rng.random(len(words)) < rng.uniform(0, 0.15), rng.permutation(pause), pause)
        start = np.cumsum(pause + duration) - pause - duration
        edges = zip(words, start.tolist(), (start + duration).tolist(), strict=True)
        return [Word(word.text, first, last, word.speaker, word.closes) for word, first, last in edges]


def _gap_kinds(words: list[Word] | tuple[Word, ...]) -> np.ndarray:
    return np.array([2 if word.closes else int(has_comma(word.text)) for word in words])


def _usual_durations(words: list[Word] | tuple[Word, ...]) -> np.ndarray:
    return 0.08 + 0.05 * np.array([len(plain(word.text)) for word in words])
