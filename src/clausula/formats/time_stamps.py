"""The lines of a text that give a time, and perhaps a speaker: "Ann  0:03", "[00:01.5 --> 00:02] Hello" and so on."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from clausula.formats.labels import could_be_name, is_name
from clausula.formats.passages import clock_seconds, header_length
from clausula.records.errors import blame

_CLOCK = r"(?:\d\d(?:[:;]\d\d){3}(?!\d)|\d{1,5}+:(?:\d\d?:\d\d?|\d\d)(?:[.,]\d{1,9}+)?+)"
_NUMBER = r"-?\d++(?:[.,]\d++)?+"
# Audacity's labels, Whisper's terminal output and our own. whisper.cpp puts a third space before a new word.
_PROGRAMS_FORMS = (
    re.compile(rf"({_NUMBER})\t({_NUMBER})(?:\t|$)"),
    re.compile(rf"\[({_CLOCK}|{_NUMBER})s? --?> ({_CLOCK}|{_NUMBER})s?\] {{0,2}}"),
    re.compile(rf"({_CLOCK}) ({_CLOCK})(?:  |$)"),
)
_TIMES = re.compile(
    rf"(?P<open>[\[(])?+(?<![\w:.,])(?P<start>{_CLOCK})(?: ?(?P<half>[AaPp])\.?[Mm]\b\.?)?+"
    rf"(?:(?: *+(?:[-–—]++>?|→) *+|\t)(?P<end>{_CLOCK}))?+(?(open)[\])]|(?=[\s:*]|$))"
    r"(?P<gap>\**+:?+\**+[ \t]*+(?:[-–—|](?:[ \t]++|$))?+)"
)
_LONGEST_NAME = 100
_SPELLED = r"(?=\d)(?:(\d{1,3}) hours?,? ?)?+(?:(\d\d?) minutes?,? ?)?+(?:(\d\d?) seconds?)?+(?<=[a-z])"
_SPELLED_AT_END = re.compile(rf"(?<!\S){_SPELLED}(?:\d++:[\d:]++)?+[ \t]*+$", re.MULTILINE)
_SPELLED_AFTER_CLOCK = re.compile(rf"^(\d{{1,3}}(?::\d\d){{1,2}})\s{{0,3}}{_SPELLED}", re.MULTILINE)
_IN_TEAMS_WORDS = re.compile(r"(?<!\S)0 minutes \d\d? seconds?[\d: ]*+$", re.MULTILINE)
_IN_TEAMS_FIGURES = re.compile(r"^\d++:\d:\d\d?\.\d{1,3} --> \d++:\d:\d\d?\.\d{3}", re.MULTILINE)
_SHORT_FRACTION = re.compile(r"(?<=:\d\.|\d\d\.)\d\d?(?= --> |[ \t]*+$)")
# A time code does not say how many frames a second has. This is never more than 0.2 s off.
_FRAMES_A_SECOND = 30
_DAY = 24 * 3600
_EARLIEST_MEETING = 5 * 3600


class Stamp(NamedTuple):
    """A line's times, the name before them and the text after them.

    `is_set_off` says that brackets or spacing part the time from any words, so that it cannot have been spoken.
    """

    start: float
    end: float | None
    name: str | None
    text: str
    is_set_off: bool = True
    is_time_of_day: bool = False


def stamps_in(lines: Sequence[tuple[int, str]]) -> dict[int, Stamp]:
    """The stamps of numbered lines, by their places among them. There are none unless the text is laid out by them."""
    form = next((form for form in _PROGRAMS_FORMS if _opens_most(form, lines[:40])), None)
    found = {}
    for index, (number, line) in enumerate(lines):
        if form or ":" in line or ";" in line:
            with blame(f"line {number}"):
                if stamp := _stamp_of_program(form, line) if form else _stamp(line):
                    found[index] = stamp
    return found if form else _from_first(_laid_out(found, [line for _, line in lines]))


def with_plain_clocks(text: str) -> str:
    """The text with the times that Teams and YouTube spell in their own ways as ordinary clock times."""
    text = with_padded_fractions(text)
    if _IN_TEAMS_WORDS.search(text, 0, 4000):
        return _SPELLED_AT_END.sub(_as_clock, text)
    return _SPELLED_AFTER_CLOCK.sub(_without_echo, text) if " seconds" in text[:4000] else text


def with_padded_fractions(text: str) -> str:
    """Teams pads no number in its lines of times, so that 0:0:2.90 is 2 s and 90 ms."""
    if not _IN_TEAMS_FIGURES.search(text, 0, 4000):
        return text
    return "\n".join(_SHORT_FRACTION.sub(_padded, line) if " --> " in line else line for line in text.split("\n"))


def _padded(fraction: re.Match[str]) -> str:
    return fraction[0].zfill(3)


def _as_clock(spelled: re.Match[str]) -> str:
    name = spelled.string[spelled.string.rfind("\n", 0, spelled.start()) + 1 : spelled.start()].strip()
    if name and not (is_name(name) or (spelled[2] and spelled[3])):
        return spelled[0]
    return " " + ":".join((part or "").zfill(2) for part in spelled.groups())


def _without_echo(found: re.Match[str]) -> str:
    """YouTube repeats each time in words for screen readers, and copying takes both."""
    spelled = sum(int(part or 0) * unit for part, unit in zip(found.groups()[1:], (3600, 60, 1), strict=True))
    return f"{found[1]}\n" if spelled == clock_seconds(found[1]) else found[0]


def _opens_most(form: re.Pattern[str], lines: Sequence[tuple[int, str]]) -> bool:
    return 2 * sum(form.match(line) is not None for _, line in lines) > len(lines)


def _stamp_of_program(form: re.Pattern[str], line: str) -> Stamp | None:
    times = form.match(line)
    return times and Stamp(_seconds(times[1]), _seconds(times[2]), None, line[times.end() :])


def _stamp(line: str) -> Stamp | None:
    if (times := _TIMES.search(line)) is None or times.start() > _LONGEST_NAME:
        return None
    before, gap, text = line[: times.start()], times["gap"], line[times.end() :]
    name = before.strip(" \t*#:|•·–—-")
    is_in_brackets = name.startswith("[") and name.endswith("]")
    name = name[1:-1] if is_in_brackets else name
    if name and not could_be_name(name):
        return None
    is_marked = bool(times["open"] or times["end"])
    is_apart = not name or is_in_brackets or before.endswith(("  ", "\t")) or (is_marked and ":" in before + gap)
    is_set_off = is_apart and (is_marked or is_in_brackets or not text or gap != " ")
    start, end = _seconds(times["start"]), _seconds(times["end"]) if times["end"] else None
    if times["half"]:
        start = start * (60 if times["start"].count(":") == 1 else 1) % (_DAY / 2) + _DAY / 2 * (times["half"] in "Pp")
    is_time_of_day = bool(times["half"]) or (is_in_brackets and not is_marked and times["start"].count(":") == 2)
    return Stamp(start, end, name or None, text, is_set_off, is_time_of_day)


def _seconds(time: str) -> float:
    if time.count(":") + time.count(";") < 3:
        return clock_seconds(time)
    clock, _, frames = time.replace(";", ":").rpartition(":")
    return round(clock_seconds(clock) + int(frames) / _FRAMES_A_SECOND, 3)


def _shape(stamp: Stamp) -> tuple[bool, ...]:
    return stamp.is_set_off, bool(stamp.name), bool(stamp.text), stamp.is_time_of_day


def _laid_out(found: dict[int, Stamp], lines: list[str]) -> dict[int, Stamp]:
    """Those stamps that belong to the text's layout. The others are a header's date or length, or were spoken."""
    if not found:
        return {}
    shapes = Counter(map(_shape, found.values()))
    usual = max(shapes, key=lambda shape: (shapes[shape], shape[0]))
    alike = {index: stamp for index, stamp in found.items() if _shape(stamp) == usual}
    is_habit = usual[0] or _is_habit(alike, lines)
    names = Counter(stamp.name for stamp in alike.values() if stamp.name and is_habit)
    stamps = {
        index: stamp
        for index, stamp in found.items()
        if stamp.is_time_of_day == usual[-1]
        and (
            stamp.is_set_off
            or (is_habit and index in alike and (not stamp.name or names[stamp.name] > 1 or is_name(stamp.name)))
            or (stamp.name in names and not stamp.text)
        )
    }
    places, starts = list(stamps), [stamp.start for stamp in stamps.values()]
    for index, before, start, after in zip(places, [0.0, *starts], starts, starts[1:], strict=False):
        is_bare = stamps[index].name is None and stamps[index].end is None and not stamps[index].text
        if is_bare and before <= after < start and (before < after or index == places[0]):
            del stamps[index]
    if len(stamps) != 1:
        return stamps
    ((index, only),) = stamps.items()
    opens = index == 0 or (bool(only.name or only.end) and header_length(lines[:index]) == index)
    return stamps if opens and (only.text or index < len(lines) - 1) else {}


def _is_habit(stamps: dict[int, Stamp], lines: list[str]) -> bool:
    """Whether lines such as "0:03 hello" or "Ann 0:03", which could each be speech, give the text its layout."""
    index, first = next(iter(stamps.items()))
    if first.text:
        return len(stamps) > 1 and 2 * len(stamps) > len(lines) - header_length(lines[:index])
    recur = len({stamp.name for stamp in stamps.values()}) < len(stamps)
    return header_length(lines[:index]) == index and (recur or first.start < 60)


def _from_first(stamps: dict[int, Stamp]) -> dict[int, Stamp]:
    """Times of day, as Zoom's captions have, are counted from the first."""
    first = next(iter(stamps.values()), None)
    if first is None or not (first.is_time_of_day or (first.end is None and _EARLIEST_MEETING <= first.start < _DAY)):
        return stamps

    def since_first(time: float) -> float:
        # A little before the first is disorder, and long before it is the next day.
        return max(round((time - first.start + 3600) % _DAY - 3600, 3), 0.0)

    return {
        index: stamp._replace(start=since_first(stamp.start), end=stamp.end and since_first(stamp.end))
        for index, stamp in stamps.items()
    }
