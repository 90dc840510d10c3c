"""When each subtitle cue is shown: one at a time, long enough to read, and as near its speech as that allows."""

import math
from typing import NamedTuple

DASH = "- "
HELD_FOR = 1.0
_CHARACTERS_A_SECOND = 25
_BRIEFEST_CUE, _BRIEFEST_REMARK = 0.04, 0.6
# A cue this late still seems to come with its speech.
_UNNOTICED_DELAY = 0.3
_TOLERABLE_DELAY = 4.0


class Cue(NamedTuple):
    """`speakers` has one entry, or one for each line where two people share the cue."""

    start: float
    end: float
    lines: tuple[str, ...]
    speakers: tuple[str | None, ...]

    @property
    def dash(self) -> str:
        """What goes before each line."""
        return DASH if len(self.speakers) > 1 else ""


def in_order(cues: list[Cue]) -> list[Cue]:
    """By start, but with each speaker's own order kept. Of two who begin together, the shorter follows."""
    latest: dict[str | None, float] = {}
    keys = []
    for cue in cues:
        keys.append(max(cue.start, latest.get(cue.speakers[0], 0.0)))
        latest[cue.speakers[0]] = keys[-1]
    ordered = [cues[index] for index in sorted(range(len(cues)), key=keys.__getitem__)]
    for index in range(len(ordered) - 1):
        one, other = ordered[index : index + 2]
        together = other.start - one.start <= _UNNOTICED_DELAY < one.end - other.start
        if together and one.end < other.end and one.speakers != other.speakers:
            ordered[index : index + 2] = other, one
    return ordered


def shared(cues: list[Cue], line_length: int, duration: float) -> list[Cue]:
    """Two people share a cue if each fits a line, and they speak at once or both wait for a third."""
    sequence: list[Cue] = []
    busy_until = 0.0
    for cue in cues:
        last = sequence[-1] if sequence else cue
        if cue.start < busy_until - _BRIEFEST_CUE and last.speakers != cue.speakers:
            lines, start, end = last.lines + cue.lines, min(last.start, cue.start), max(last.end, cue.end)
            if len(lines) == 2 and max(map(len, lines)) <= line_length - len(DASH) and end - start <= duration:
                first, second = (last, cue) if last.start <= cue.start else (cue, last)
                cue = Cue(start, end, first.lines + second.lines, first.speakers + second.speakers)
                sequence.pop()
        sequence.append(cue)
        busy_until = max(busy_until, cue.end)
    return sequence


def scheduled(cues: list[Cue], duration: float) -> list[Cue]:
    """Times that never overlap. A remark within another's cue follows it, and takes a little time from its end."""
    needs, deadlines = _needs_and_deadlines(cues, duration)
    starts: list[float] = []
    ends: list[float] = []
    earliest = 0.0
    for cue, need, deadline in zip(cues, needs, deadlines, strict=True):
        start = round(max(cue.start, earliest, min(ends[-1], deadline) if ends else 0.0), 3)
        need = max(need, _BRIEFEST_REMARK) if start - cue.start > _UNNOTICED_DELAY else need
        # Where many talk on at once, cues get less time, so that they cannot fall ever further behind.
        lag = (start - cue.end) / _TOLERABLE_DELAY
        earliest = start + max(need / (lag * lag) if lag > 1 else need, _BRIEFEST_CUE)
        starts.append(start)
        ends.append(max(earliest, min(cue.end, start + duration)))
    timed = []
    for cue, start, end, following in zip(cues, starts, ends, [*starts[1:], math.inf], strict=False):
        # A cue that had to wait stays for as long as it took to say.
        wanted = min(max(HELD_FOR, end - start, cue.end - cue.start), duration)
        timed.append(Cue(start, min(start + wanted, following), cue.lines, cue.speakers))
    return timed


def ending_by(cues: list[Cue], limit: float) -> list[Cue]:
    """Scheduled cues, with the last ones shortened and brought forward so that none is shown after `limit`."""
    fitted = []
    for cue in reversed(cues):
        if cue.end > limit:
            cue = cue._replace(start=max(round(min(cue.start, limit - _BRIEFEST_CUE), 3), 0.0), end=limit)
        fitted.append(cue)
        limit = cue.start
    return fitted[::-1]


def _needs_and_deadlines(cues: list[Cue], duration: float) -> tuple[list[float], list[float]]:
    """The least time that each cue should be shown, and how long it may wait for the one before."""
    needs, deadlines = [], []
    busy_until = 0.0
    for cue in cues:
        reading = min(sum(map(len, cue.lines)) / _CHARACTERS_A_SECOND, duration)
        overlap = busy_until - cue.start
        if overlap > _BRIEFEST_CUE and cue.end <= busy_until + _UNNOTICED_DELAY:
            needs.append(min(max(reading, _BRIEFEST_REMARK), duration))
            deadlines.append(math.inf)
        else:
            needs.append(min(max(reading, _BRIEFEST_REMARK), cue.end - cue.start))
            deadlines.append(cue.start + max(overlap / 2, _UNNOTICED_DELAY))
        busy_until = max(busy_until, cue.end)
    for index in range(len(cues) - 2, -1, -1):
        deadlines[index] = min(deadlines[index], deadlines[index + 1] - needs[index])
    return needs, deadlines
