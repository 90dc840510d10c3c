"""The features that pitch and energy share: level, movement and slope around each gap."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.cues.turn import at, find_turns
from clausula.records.audio import FRAME_STEP
from clausula.runtime.arrays import Floats

if TYPE_CHECKING:
    from clausula.signal.pitch.stylisation import Contour, Summary


class Region(NamedTuple):
    """Where a contour is read on each side of a gap: over whole words, or over windows of so many seconds."""

    before: str
    after: str
    window: float | None


REGIONS = {
    "word": Region("the word", "the speaker's next word", None),
    "200ms": Region("the 200 ms before the gap", "the 200 ms after the gap", 0.2),
    "500ms": Region("the 500 ms before the gap", "the 500 ms after the gap", 0.5),
}
STATISTICS = {"min": "Lowest", "max": "Highest", "mean": "Mean", "first": "First", "last": "Last"}
_PAIRS = (("max", "max"), ("max", "min"), ("min", "max"), ("min", "min"), ("mean", "mean"))


@dataclass(frozen=True, eq=False)
class GapStatistics:
    """A contour's statistics in each of REGIONS on both sides of each gap, and what normalises its level there."""

    before: Mapping[str, "Summary"]
    after: Mapping[str, "Summary"]
    origin: Floats
    scale: Floats

    def value(self, region: str, statistic: str, *, after: bool = False) -> Floats:
        values: Floats = getattr((self.after if after else self.before)[region], statistic)
        return values

    def level(self, region: str, statistic: str, *, after: bool = False) -> Floats:
        return (self.value(region, statistic, after=after) - self.origin) / self.scale

    def step(self, region: str, before: str, after: str) -> Floats:
        return self.value(region, before) - self.value(region, after, after=True)


class ContourKind(NamedTuple):
    """A contour's name and units. `paper_names` has Shriberg's names for some of its features."""

    name: str
    level_unit: str
    reference: str
    step_unit: str
    paper_names: Mapping[str, str]


Formula = tuple[Feature, Callable[[GapStatistics], Floats]]


def read_contours(evidence: Evidence, contours: Sequence["Contour"], origin: Floats, scale: Floats) -> GapStatistics:
    """`contours` has one for each channel. A window stops short of another speaker's words on the same channel."""
    from clausula.signal.pitch.stylisation import Summary

    timeline, turns, channels = evidence.timeline, find_turns(evidence.timeline), evidence.channels
    start, end = timeline.start, timeline.end
    earliest = np.minimum(at(end, turns.previous_other), start)
    latest = np.maximum(at(start, turns.next_other), end)
    earliest[channels[turns.previous_other] != channels] = latest[channels[turns.next_other] != channels] = np.nan

    def read(start: Floats, end: Floats) -> Floats:
        table = np.empty((len(Summary._fields), len(start)))
        for number, contour in enumerate(contours):
            rows = channels == number
            table[:, rows] = contour.summary(start[rows], end[rows])
        return table

    before, after = {}, {}
    for name, (_, _, window) in REGIONS.items():
        ending = read(start if window is None else np.fmax(end - window, earliest), end)
        opening = ending if window is None else read(start, np.fmin(start + window, latest))
        before[name], after[name] = Summary(*ending), Summary(*map(timeline.following, opening))
    return GapStatistics(before, after, origin, scale)


def shared_formulas(contour: ContourKind) -> Iterator[Formula]:
    """Each feature that both contours have, with how it is worked out."""
    for name, unit, definition, kind, formula in (*_range(contour), *_movement(contour), *_slope(contour)):
        paper_name = contour.paper_names.get(name, f"Chen 4.2: {kind}")
        yield Feature(f"{contour.name}_{name}", unit, definition, paper_name), formula


_Row = tuple[str, str, str, str, Callable[[GapStatistics], Floats]]


def _range(contour: ContourKind) -> Iterator[_Row]:
    for name, region in REGIONS.items():
        yield from (_level(contour, name, statistic, after=False) for statistic in STATISTICS)
        definition = f"Highest less lowest {contour.name} in {region.before}."
        yield f"{name}_range", contour.step_unit, definition, "range", _within(name, "max", "min")
    yield from (_level(contour, "word", statistic, after=True) for statistic in STATISTICS)


def _level(contour: ContourKind, region: str, statistic: str, *, after: bool) -> _Row:
    where = REGIONS[region].after if after else REGIONS[region].before
    return (
        f"{'next' if after else region}_{statistic}",
        contour.level_unit,
        f"{STATISTICS[statistic]} {contour.name} in {where}, against {contour.reference}.",
        "range",
        lambda statistics: statistics.level(region, statistic, after=after),
    )


def _within(region: str, one: str, other: str) -> Callable[[GapStatistics], Floats]:
    return lambda statistics: statistics.value(region, one) - statistics.value(region, other)


def _movement(contour: ContourKind) -> Iterator[_Row]:
    definition = f"Last less first {contour.name} in the word."
    yield "word_change", contour.step_unit, definition, "movement", _within("word", "last", "first")
    yield _across(contour, "word", "last", "first")
    yield from (_across(contour, region, *pair) for region in REGIONS for pair in _PAIRS)


def _across(contour: ContourKind, region: str, before: str, after: str) -> _Row:
    return (
        f"{region}_{before}_to_{after}",
        contour.step_unit,
        f"{STATISTICS[before]} {contour.name} in {REGIONS[region].before}, "
        f"less the {STATISTICS[after].lower()} in {REGIONS[region].after}.",
        "movement",
        lambda statistics: statistics.step(region, before, after),
    )


def _slope(contour: ContourKind) -> Iterator[_Row]:
    unit = f"{contour.step_unit}/s"
    last = "the last fitted piece in the word"
    first = "the first fitted piece in the speaker's next word"

    def closing(statistics: GapStatistics) -> Floats:
        return statistics.before["word"].last_slope

    def opening(statistics: GapStatistics) -> Floats:
        return statistics.after["word"].first_slope

    def across(statistics: GapStatistics) -> Floats:
        seconds = np.maximum(-statistics.step("word", "last_time", "first_time"), FRAME_STEP)
        return -statistics.step("word", "last", "first") / seconds

    yield "last_slope", unit, f"Slope of {last}.", "slope", closing
    yield "next_slope", unit, f"Slope of {first}.", "slope", opening
    yield "last_slope_sign", "-1, 0 or 1", f"Whether {last} falls or rises.", "slope", lambda r: np.sign(closing(r))
    yield "next_slope_sign", "-1, 0 or 1", f"Whether {first} falls or rises.", "slope", lambda r: np.sign(opening(r))
    yield "slope_change", unit, f"Slope of {last}, less that of {first}.", "slope", lambda r: closing(r) - opening(r)
    yield "slope_across", unit, "Slope from the word's last value to the next word's first.", "slope", across
    yield from (_trend(unit, region, after=after) for region in REGIONS for after in (False, True))


def _trend(unit: str, region: str, *, after: bool) -> _Row:
    where = REGIONS[region].after if after else REGIONS[region].before
    return (
        f"{region}_trend_{'after' if after else 'before'}",
        unit,
        f"Slope of one line through {where}.",
        "slope",
        lambda statistics: statistics.value(region, "slope", after=after),
    )
