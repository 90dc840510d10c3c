"""Counts of right and wrong boundaries, and the scores that follow from them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from clausula.cues.turn import find_turns
from clausula.evaluation.matching import edit_distance, pair_gaps, word_numbers
from clausula.evaluation.speakers import pair_speakers
from clausula.records.timeline import Timeline
from clausula.records.units import Unit, labelled_spans
from clausula.records.words import UNIT_TYPES, Ending, Word, speaker_streams


class Gap(NamedTuple):
    """How one gap ends a unit in the reference and in the result; None where it does not."""

    reference: Ending | None
    found: Ending | None
    inside_turn: bool = False


@dataclass(frozen=True)
class Tally:
    """Counts of "hits", "insertions" and "deletions": in all (under ""), inside turns, and by type. Tallies add up."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts)

    def outcomes(self, part: str = "") -> tuple[int, int, int]:
        return self.counts[part, "hits"], self.counts[part, "insertions"], self.counts[part, "deletions"]

    def f1(self, part: str = "") -> float | None:
        hits, insertions, deletions = self.outcomes(part)
        return _percent(2 * hits, 2 * hits + insertions + deletions)

    def figures(self) -> dict[str, float | None]:
        """Every score, in per cent; None where it is undefined."""
        hits, insertions, deletions = self.outcomes()
        units = hits + deletions
        is_typed = self.counts["", "typed in reference"] and self.counts["", "typed in result"]
        has_turns = self.outcomes("inside turns") != self.outcomes()
        return {
            "units": units,
            "f1": self.f1(),
            "precision": _percent(hits, hits + insertions),
            "recall": _percent(hits, units),
            "nist": _percent(insertions + deletions, units),
            "insertions": _percent(insertions, units),
            "deletions": _percent(deletions, units),
            "dser": _percent(units - self.counts["", "whole units"], units),
            "inside_turns": self.f1("inside turns") if has_turns else None,
            **{name: self.f1(name) if is_typed and self._in_reference(name) else None for name in UNIT_TYPES},
        }

    def _in_reference(self, name: str) -> bool:
        return bool(self.counts[name, "hits"] or self.counts[name, "deletions"])


def tally(gaps: Iterable[Gap]) -> Tally:
    """Count gaps that come in order, speaker by speaker."""
    counts: Counter[tuple[str, str]] = Counter()
    start_was_found = True
    for reference, found, inside_turn in gaps:
        counts["", "gaps"] += 1
        if not reference and not found:
            continue
        outcome = "hits" if reference and found else "deletions" if reference else "insertions"
        counts["", outcome] += 1
        counts["inside turns", outcome] += inside_turn
        counts["", "whole units"] += start_was_found and outcome == "hits"
        start_was_found = outcome == "hits"
        if reference == "untyped":
            continue  # any type may be right here
        for ending, side, error in ((reference, "reference", "deletions"), (found, "result", "insertions")):
            if ending and ending != "untyped":
                counts["", f"typed in {side}"] += 1
                counts[ending, error] += reference != found
        if reference and reference == found:
            counts[reference, "hits"] += 1
    return Tally(counts)


def labelled_words(units: Iterable[Unit]) -> list[Word]:
    return [
        word._replace(closes=(unit.type or "untyped") if index == len(unit.words) else None)
        for unit in units
        for index, word in enumerate(unit.words, 1)
    ]


def compare_words(reference: Sequence[Word], found: Sequence[Word], unscored: Collection[int] = ()) -> Iterator[Gap]:
    """The gaps of two labelled transcripts, but for those after the reference's words at the `unscored` positions."""
    inside_turn = _inside_turn(reference)
    one, other = closed_streams(reference), closed_streams(found)
    for gaps, other_gaps in paired_positions(one, other):
        if not unscored or not any(gap in unscored for gap in gaps):
            yield Gap(_ending(one, gaps), _ending(other, other_gaps), all(inside_turn[gap] for gap in gaps))


def paired_positions(reference: Sequence[Word], found: Sequence[Word]) -> Iterator[tuple[list[int], list[int]]]:
    """The positions of the words, on either side, whose gaps count as one."""
    for positions, found_positions in _paired_streams(reference, found):
        one, other = [reference[at] for at in positions], [found[at] for at in found_positions]
        for gaps, other_gaps in pair_gaps(one, other):
            yield positions[gaps.start : gaps.stop], found_positions[other_gaps.start : other_gaps.stop]


def _paired_streams(reference: Sequence[Word], found: Sequence[Word]) -> list[tuple[list[int], list[int]]]:
    """Speaker by speaker or as one stream, whichever leaves fewer words unmatched."""
    streams, found_streams = (list(speaker_streams(side).values()) for side in (reference, found))
    if len(streams) != len(found_streams):
        return [(_unit_by_unit(reference), _unit_by_unit(found))]
    one, other = word_numbers(reference, found)

    def distance(pairs: list[tuple[list[int], list[int]]]) -> int:
        return sum(edit_distance([one[at] for at in own], [other[at] for at in theirs]) for own, theirs in pairs)

    by_speaker = list(zip(streams, found_streams, strict=True))
    if len(streams) <= 1 or not distance(by_speaker):
        return by_speaker
    partners = pair_speakers(
        [[one[at] for at in own] for own in streams], [[other[at] for at in own] for own in found_streams]
    )
    by_speaker = [(own, found_streams[partner]) for own, partner in zip(streams, partners, strict=True)]
    return min(by_speaker, [(_unit_by_unit(reference), _unit_by_unit(found))], key=distance)


def _inside_turn(words: Sequence[Word]) -> list[bool]:
    """Whether the same speaker goes on before any other begins."""
    timeline = Timeline.of(words)
    inside = find_turns(timeline).words_between == 0
    inside[[stream[-1] for stream in timeline.streams if len(timeline.streams) > 1]] = False
    return list(inside.tolist())


def closed_streams(words: Sequence[Word]) -> list[Word]:
    """A speaker's last word ends a unit, whether labelled or not."""
    closed = list(words)
    for stream in speaker_streams(words).values():
        closed[stream[-1]] = words[stream[-1]]._replace(closes=words[stream[-1]].closes or "untyped")
    return closed


def _unit_by_unit(words: Sequence[Word]) -> list[int]:
    return [position for span in labelled_spans(words) for position in span]


def _ending(words: Sequence[Word], gaps: Sequence[int]) -> Ending | None:
    return next((words[gap].closes for gap in reversed(gaps) if words[gap].closes), None)


def _percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
