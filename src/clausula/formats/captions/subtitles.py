"""Units as subtitle cues that can be read in the time they are shown."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from clausula.formats.captions.cue_timing import Cue, ending_by, in_order, scheduled, shared
from clausula.formats.splitting import best_pieces, cut_costs, part_times
from clausula.formats.terminal import one_line
from clausula.records.errors import ClausulaError
from clausula.records.units import Unit
from clausula.records.words import Word
from clausula.text.scripts import is_unspaced

# Costs are on the scale of `cut_costs`.
_ONE_MORE_CUE = 2.0
_HALF_EMPTY = 6.0
_LINE_BREAK = 0.6
_STRANDED = (0.0, 20.0, 4.0)
_CHARACTER = re.compile(r"\W*+(?:[A-Za-z0-9]++|\w)\W*+|\W++")


@dataclass(frozen=True)
class CueLimits:
    """The most that a cue may hold: characters in a line, lines, and seconds."""

    line_length: int = 42
    lines: int = 2
    duration: float = 7.0

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("characters in a line", self.line_length, 8, 200),
            ("lines", self.lines, 1, 5),
            ("seconds", self.duration, 1, 60),
        ):
            if not least <= value <= most:
                raise ClausulaError(f"a subtitle's limit of {name} must be from {least} to {most}, not {value}")


def cues_of(units: Sequence[Unit], limits: CueLimits | None = None) -> list[Cue]:
    """Cues in order of time, with none that overlap and none that mix two of a speaker's units."""
    limits = limits or CueLimits()
    if not all(unit.words for unit in units):
        raise ClausulaError("subtitles need words; give a transcript, or use --transcribe")
    cues = in_order([cue for unit in units for cue in _unit_cues(unit, limits)])
    cues = scheduled(shared(cues, limits.line_length, limits.duration) if limits.lines > 1 else cues, limits.duration)
    if any(word.score is not None for unit in units for word in unit.words) and units[-1].words[-1].score is None:
        # Closing words that alignment did not find are crowded at the audio's end, and must not be shown after it.
        return ending_by(cues, max(unit.end or 0.0 for unit in units))
    return cues


def _unit_cues(unit: Unit, limits: CueLimits) -> Iterator[Cue]:
    text, start, end = one_line(unit.text).strip(), unit.start or 0.0, unit.end or 0.0
    if len(text) <= limits.line_length and end - start <= limits.duration:
        if text:
            yield Cue(start, end, (text,), (unit.speaker,))
        return
    layout = _Layout(unit if text.isascii() else _breakable(unit, limits.line_length), limits)
    for piece in layout.pieces():
        if lines := layout.lines(piece.start, piece.stop):
            start, end = layout.starts[piece.start], layout.ends[piece.stop - 1]
            yield Cue(start, min(max(start, end), start + limits.duration), lines, (unit.speaker,))


def _breakable(unit: Unit, line_length: int) -> Unit:
    """In a script without spaces, a clause that is longer than a line may be broken between any two characters."""
    if not any(len(shown) > line_length and is_unspaced(shown[line_length]) for shown in unit.display):
        return unit
    words, display = [], []
    for shown, start, end in zip(unit.display, *part_times(unit), strict=True):
        is_long = len(shown) > line_length and is_unspaced(shown[line_length])
        parts = (_CHARACTER.findall(shown) if is_long else []) or [shown]
        step = (end - start) / len(parts)
        words += [Word(part, start + index * step, start + (index + 1) * step) for index, part in enumerate(parts)]
        display += parts
    return replace(unit, words=tuple(words), display=tuple(display), probabilities=())


class _Layout:
    """The ways to lay out one unit's words in cues and lines. A stretch runs from word `first` up to `stop`."""

    def __init__(self, unit: Unit, limits: CueLimits) -> None:
        self.starts, self.ends = part_times(unit)
        self._limits = limits
        self._costs = cut_costs(unit, self.starts, self.ends)
        self._shown = unit.display if unit.text.isprintable() else tuple(map(one_line, unit.display))
        self._offsets = [0, *accumulate(map(len, self._shown))]
        # A line does not show the space before its first word.
        self._opens = [offset + (word[:1] == " ") for offset, word in zip(self._offsets, self._shown, strict=False)]
        # For each word, where a full line that begins with it stops. It has that word however long it is.
        self._line_stops = [
            max(bisect_right(self._offsets, opening + limits.line_length) - 1, first + 1)
            for first, opening in enumerate(self._opens)
        ] + [len(self._shown)]

    def pieces(self) -> list[range]:
        offsets, opens, starts, ends = self._offsets, self._opens, self.starts, self.ends
        room, duration = self._limits.lines * self._limits.line_length, self._limits.duration
        costs = self._costs
        cue_stops = line_stops = self._line_stops
        for _ in range(self._limits.lines - 1):
            cue_stops = [line_stops[stop] for stop in cue_stops]
        if cue_stops[0] == len(opens) and ends[-1] - starts[0] <= duration:
            return [range(len(opens))]
        # For each stop, the earliest word that a line which ends there can begin with.
        last_lines = [bisect_left(line_stops, stop) for stop in range(len(line_stops))]

        def cost(first: int, stop: int) -> float | None:
            if stop > cue_stops[first] or ends[stop - 1] - starts[first] > duration or stop - first > room:
                return None
            unused = 1 - (offsets[stop] - opens[first]) / room
            total = _ONE_MORE_CUE + _HALF_EMPTY * unused * unused + (_STRANDED[stop - first] if stop - first < 3 else 0)
            if stop > (line_stop := line_stops[first]) >= last_lines[stop]:
                # A cue that is nearly full leaves little choice of where to break its two lines.
                total += _LINE_BREAK * min(costs[last_lines[stop] - 1 : line_stop])
            return total

        return best_pieces(costs, cost)

    def lines(self, first: int, stop: int) -> tuple[str, ...]:
        """As few lines as will hold the words, of about equal length, broken where a pause would be natural."""
        lines = []
        while first < stop:
            cut = self._line_end(first, stop)
            lines.append("".join(self._shown[first:cut]).strip())
            first = cut
        return tuple(filter(None, lines))

    def _line_end(self, first: int, stop: int) -> int:
        others = self._line_count(first, stop) - 1
        best, least = stop, float("inf")
        for cut in range(self._line_stops[first], first, -1) if others else ():
            if self._line_count(cut, stop) > others:
                break
            imbalance = self._offsets[cut] - self._opens[first] - (self._offsets[stop] - self._opens[cut]) / others
            cost = (
                _LINE_BREAK * self._costs[cut - 1] + imbalance * imbalance / 100 + 8 * (1 in (cut - first, stop - cut))
            )
            if cost < least:
                best, least = cut, cost
        return best

    def _line_count(self, first: int, stop: int) -> int:
        count = 0
        while first < stop:
            first, count = self._line_stops[first], count + 1
        return count
