"""Words, their phones, and the ways a unit can end."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

UnitKind = Literal["sentences", "acts"]
UnitType = Literal["statement", "question", "backchannel", "incomplete", "floor"]
Ending = UnitType | Literal["untyped"]

UNIT_KINDS: tuple[UnitKind, ...] = ("sentences", "acts")
UNIT_TYPES: tuple[UnitType, ...] = ("statement", "question", "backchannel", "incomplete", "floor")


class Phone(NamedTuple):
    """One speech sound, labelled as its source labels it (ARPAbet or IPA)."""

    label: str
    start: float
    end: float


class Word(NamedTuple):
    """One spoken word, spelled as it came. What is unknown is None.

    `closes` is set where the source states outright that a unit ends here, as a corpus or a saved result does.
    `score` says how well the word fits the sound where Clausula aligned it, from 0 to 1. `after_space` marks a space
    that parts two phrases in a script that has none between words. `ends_paragraph` marks a blank line or a change of
    turn after the word, which ends a unit and says nothing of the other gaps.
    """

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    closes: Ending | None = None
    phones: tuple[Phone, ...] = ()
    score: float | None = None
    after_space: bool = False
    ends_paragraph: bool = False


def speaker_streams(words: Sequence[Word]) -> dict[str | None, list[int]]:
    """The positions of each speaker's words, in that speaker's own order."""
    streams: dict[str | None, list[int]] = {}
    for position, word in enumerate(words):
        streams.setdefault(word.speaker, []).append(position)
    return streams


def spread_over(text: str, start: float | None, end: float | None, speaker: str | None = None) -> list[Word]:
    """The words of a stretch that is timed as a whole: only its first start and last end are known."""
    tokens = text.split()
    return [
        Word(token, start if index == 0 else None, end if index == len(tokens) - 1 else None, speaker)
        for index, token in enumerate(tokens)
    ]
