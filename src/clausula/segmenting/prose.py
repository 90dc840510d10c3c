"""Words as a unit's text shows them: with capitals, commas and a final mark."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.detectors.protocol import Prediction
from clausula.records.words import UnitType, Word
from clausula.runtime.arrays import Flags
from clausula.text.marks import (
    CLOSERS,
    PAUSE_MARKS,
    QUESTION_MARKS,
    SENTENCE_MARKS,
    continues_word,
    spelling,
)
from clausula.text.scripts import is_unspaced

_FINAL_MARKS: dict[UnitType | None, str] = {"question": "?", "incomplete": "...", "floor": "..."}
_WIDE_MARKS = {".": "。", "?": "？", "...": "……"}
_IDEOGRAPH_OR_KANA = re.compile(r"[\u3040-\u9fff]")
_DEVANAGARI_OR_BENGALI = re.compile(r"[\u0900-\u09ff]")
_FIRST_PERSON = re.compile(r"i(?:['’](?:m|d|ll|ve))?")
_DROP_MARKS = str.maketrans("", "", SENTENCE_MARKS + PAUSE_MARKS)
_LOWER, _CAPITAL, _UPPER = range(3)


class Prose:
    """`is_bare` flags the words in stretches without punctuation, which gain the model's commas and capitals."""

    def __init__(self, evidence: Evidence, prediction: Prediction, is_bare: Flags, *, trust_marks: bool) -> None:
        self._evidence, self._trust_marks = evidence, trust_marks
        texts = [word.text for word in evidence.recording.words]
        # Some recognisers write everything in capitals, which then say nothing.
        self._texts = [text.lower() for text in texts] if len(texts) > 2 and "".join(texts).isupper() else texts
        self._lacks_case = "".join(self._texts).islower()
        self._is_bare: list[bool] = is_bare.tolist()
        self._comma = (np.zeros(len(texts)) if prediction.comma is None else prediction.comma).tolist()
        self._case = None if prediction.case is None else prediction.case.argmax(axis=1).tolist()

    def display(self, span: Sequence[int], unit_type: UnitType | None) -> tuple[str, ...]:
        """Each word of a unit, with the space before it."""
        shown: list[str] = []
        words, previous = self._evidence.recording.words, None
        for position in span:
            lead, stem, trail = spelling(self._texts[position])
            stem = _capitalised(stem) if previous is None else self._inner_case(stem, position, previous)
            if position == span[-1]:
                trail = self._final_trail(stem, trail, position, unit_type)
            else:
                trail = self._inner_trail(trail, position)
            is_joined = previous is None or _joins(words[previous], words[position])
            if is_joined and shown and self._is_bare[position]:
                shown[-1] = shown[-1].removesuffix(",")
            shown.append(f"{'' if is_joined else ' '}{lead}{stem}{trail}")
            previous = position
        return tuple(shown)

    def _inner_case(self, stem: str, position: int, previous: int) -> str:
        is_first_person = (self._evidence.language == "en") and _FIRST_PERSON.fullmatch(stem.lower())
        if (
            self._evidence.marks[previous]
            and not stem.islower()
            and stem[1:] == stem[1:].lower()
            and not is_first_person
        ):
            # The capital came with a mark that is now overruled, unless the word is a name.
            is_common = self._case[position] == _LOWER if self._case else stem.lower() in self._uncapitalised
            return stem.lower() if is_common else stem
        if not (self._is_bare[position] or self._lacks_case) or not stem.islower() or _is_address(stem):
            return stem
        case = _CAPITAL if is_first_person else self._case[position] if self._case else _LOWER
        return (stem, _capitalised(stem), stem.upper() if stem.isascii() else stem)[case]

    def _inner_trail(self, trail: str, position: int) -> str:
        wants_comma = self._comma[position] > 0.5
        if trail and self._evidence.marks[position]:
            return ("," if wants_comma else "") + trail.translate(_DROP_MARKS)
        return "," if wants_comma and not trail and self._is_bare[position] else trail

    def _final_trail(self, stem: str, trail: str, position: int, unit_type: UnitType | None) -> str:
        own = self._evidence.marks[position]
        asks = any(mark in trail for mark in QUESTION_MARKS)
        if own and (self._trust_marks or (asks == (unit_type == "question") and own != "incomplete")):
            return trail
        mark = _FINAL_MARKS.get(unit_type, ".")
        if _IDEOGRAPH_OR_KANA.match(stem[-1:]):
            mark = _WIDE_MARKS[mark]
        elif mark == "." and _DEVANAGARI_OR_BENGALI.match(stem[-1:]):
            mark = "।"
        if stem.endswith((".", "-")):
            mark = "?" if mark == "?" else ""
        return mark + "".join(character for character in trail if character in CLOSERS)

    @cached_property
    def _uncapitalised(self) -> set[str]:
        return {stem for text in self._texts if (stem := spelling(text).stem).islower()}


def _capitalised(stem: str) -> str:
    # A word with a capital inside, such as iPhone, is spelled that way on purpose.
    return stem[:1].title() + stem[1:] if stem.islower() and not _is_address(stem) else stem


def _is_address(stem: str) -> bool:
    return len(stem) > 6 and ("." in stem[:-1] or "@" in stem)


def _joins(previous: Word, word: Word) -> bool:
    return continues_word(previous, word) or (is_unspaced(previous.text[-1:]) and is_unspaced(word.text[:1]))
