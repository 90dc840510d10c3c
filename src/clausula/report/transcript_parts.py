"""What the page must know of each word to draw it, and to split and join units around it."""

from collections.abc import Sequence
from typing import NamedTuple

from clausula.formats.splitting import part_times
from clausula.records.timeline import Timeline
from clausula.records.units import Unit
from clausula.records.words import Word
from clausula.text.marks import spelling
from clausula.text.scripts import is_unspaced


class Part(NamedTuple):
    """A word or a stretch of speech: number `place` in its `unit`. The script reads these fields by position.

    `space`, `lead`, `stem` and `trail` join to give the word as it is shown. For a unit's first word, `space` and
    `inner` say how it would look in mid-unit.
    """

    unit: int
    place: int
    start: float | None
    end: float | None
    space: str
    lead: str
    stem: str
    trail: str
    inner: str | None


def parts_of(units: Sequence[Unit]) -> list[Part]:
    """Every part of every unit, in the order in which they were spoken."""
    uncapitalised = {stem for unit in units for word in unit.words if (stem := spelling(word.text).stem).islower()}
    parts = []
    for number, unit in enumerate(units):
        for place, (start, end) in enumerate(_times(unit)):
            shown = unit.display[place] if place < len(unit.display) else ""
            text = shown.lstrip()
            lead, stem, trail = spelling(text)
            space, inner = shown[: len(shown) - len(text)], None
            if place == 0 and text:
                space = "" if is_unspaced(text[0]) else " "
                inner = _mid_unit(stem, unit.words[0], uncapitalised)
            parts.append(Part(number, place, start, end, space, lead, stem, trail, inner))
    order = Timeline.of([Word("", part.start, part.end, units[part.unit].speaker) for part in parts])
    return [parts[position] for position in order.spoken_order().tolist()] if parts else []


def _times(unit: Unit) -> list[tuple[float | None, float | None]]:
    if not unit.parts:
        return [(unit.start, unit.end)]
    if unit.start is None or unit.end is None:
        return [(None, None)] * len(unit.parts)
    return [(round(start, 6), round(end, 6)) for start, end in zip(*part_times(unit), strict=True)]


def _mid_unit(stem: str, word: Word, uncapitalised: set[str]) -> str:
    """A word keeps its capital unless the input has it in lower case somewhere."""
    is_first_person = stem.replace("’", "'").partition("'")[0] == "I"
    return stem.lower() if stem.lower() in uncapitalised and not (is_first_person or word.text.isupper()) else stem
