"""Which spans of a recording become clips: units, split and joined to length, and padded."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from clausula.formats.splitting import best_pieces, cut_costs, part_times
from clausula.records.errors import ClausulaError
from clausula.records.units import Unit
from clausula.runtime.arrays import Floats
from clausula.text.scripts import is_unspaced

PADDING = 0.2
LONGEST_JOINED_PAUSE = 2.0
LEAST_MAX_DURATION = 0.1
# Each is in the units of `cut_costs`. A piece that is too short costs more than any cut between two words.
_EXTRA_PIECE, _TOO_SHORT, _LOPSIDED = 1.0, 15.0, 2.0


class Span(NamedTuple):
    start: float
    end: float
    speaker: str | None
    text: str | None


@dataclass(frozen=True)
class Limits:
    """In seconds. The least is for the speech in a clip, and the most for the clip with its padding."""

    least: float = 0.0
    most: float = math.inf

    def __post_init__(self) -> None:
        if not 0 <= self.least < math.inf:
            raise ClausulaError(f"the minimum duration must be a number of seconds from 0 up, not {self.least}")
        if not self.most >= LEAST_MAX_DURATION:
            raise ClausulaError(f"the maximum duration must be at least {LEAST_MAX_DURATION} s, not {self.most}")
        if self.least > self.most:
            raise ClausulaError(f"the minimum duration ({self.least:g} s) is over the maximum ({self.most:g} s)")


def clip_spans(units: Sequence[Unit], limits: Limits) -> list[Span]:
    """The padded spans of one recording's timed units, in the order in which they begin."""
    runs = _joinable_runs(units) if limits.least else ([unit] for unit in units)
    spans = sorted((span for run in runs for span in _to_length(run, limits)), key=lambda span: span.start)
    start, end = np.array([span.start for span in spans]), np.array([span.end for span in spans])
    before, after = _room_before(start, end), _room_before(-end, -start)
    share = np.clip((limits.most - (end - start)) / np.maximum(before + after, 1e-9), 0, 1)
    edges = zip(np.maximum(start - before * share, 0).tolist(), (end + after * share).tolist(), strict=True)
    return [span._replace(start=start, end=end) for span, (start, end) in zip(spans, edges, strict=True)]


def _whole(unit: Unit) -> Span:
    if unit.start is None or unit.end is None:
        raise ClausulaError("clips need times, and these words have none; give timed words, or the audio alone")
    return Span(unit.start, unit.end, unit.speaker, unit.text or None)


def _joinable_runs(units: Sequence[Unit]) -> Iterator[list[Unit]]:
    """Runs of one speaker's units, with neither a long pause nor another's speech between them."""
    run: list[Unit] = []
    own_end = others_end = -math.inf
    for unit in sorted(units, key=lambda unit: _whole(unit).start):
        start, end, speaker, _ = _whole(unit)
        if run and (speaker != run[0].speaker or others_end > own_end or start - own_end > LONGEST_JOINED_PAUSE):
            yield run
            run, own_end, others_end = [], -math.inf, max(others_end, own_end)
        run.append(unit)
        own_end = max(own_end, end)
    if run:
        yield run


def _atoms(run: list[Unit], most: float) -> tuple[list[Span], list[float]]:
    """What is never divided, with the cost of cutting between: whole units, or the parts of one that is too long."""
    atoms: list[Span] = []
    costs: list[float] = []
    for index, unit in enumerate(run):
        whole = _whole(unit)
        own = [whole]
        if index:
            # A gain, so that units are joined only at need, across the least certain end and the shortest pause.
            costs.append(-1 - (run[index - 1].confidence or 1) - max(whole.start - atoms[-1].end, 0))
        if whole.end - whole.start > most and len(unit.parts) > 1:
            starts, ends = part_times(unit)
            texts = unit.display or [None] * len(starts)
            own = [Span(start, end, unit.speaker, text) for start, end, text in zip(starts, ends, texts, strict=True)]
            costs += [cost + _EXTRA_PIECE for cost in cut_costs(unit, starts, ends)]
        if own[0].text and not is_unspaced(own[0].text[0]):
            own[0] = own[0]._replace(text=" " + own[0].text)
        atoms += own
    return atoms, costs


def _to_length(run: list[Unit], limits: Limits) -> Iterator[Span]:
    """Splitting and joining are one choice, since a short piece of a long unit may be joined to the next."""
    atoms, costs = _atoms(run, limits.most)
    starts = list(accumulate((atom.start for atom in reversed(atoms)), min))[::-1]
    ends = list(accumulate((atom.end for atom in atoms), max))
    # Anything longer could be cut between units into two that are long enough, so the search need not try it.
    useful = 2 * (limits.least + LONGEST_JOINED_PAUSE) + max(span.end - span.start for span in map(_whole, run))
    longest = min(limits.most, useful)

    def piece_cost(first: int, stop: int) -> float | None:
        seconds = ends[stop - 1] - starts[first]
        if seconds > longest:
            return None
        shortness = _TOO_SHORT * (2 - seconds / limits.least) if 0 <= seconds < limits.least else 0
        return shortness + _LOPSIDED * (seconds / limits.most) ** 2

    for piece in best_pieces(costs, piece_cost):
        own = atoms[piece.start : piece.stop]
        start, end = min(atom.start for atom in own), max(atom.end for atom in own)
        text = "".join(atom.text or "" for atom in own).strip() or None
        # What is too long and has no gap to cut at is cut into equal slices, and the first has its text.
        slices = max(math.ceil((end - start) / limits.most - 1e-9), 1)
        for index, (opens, closes) in enumerate(pairwise(np.linspace(start, end, slices + 1).tolist())):
            yield Span(opens, closes, own[0].speaker, None if index else text)


def _room_before(start: Floats, end: Floats) -> Floats:
    """How far each span may be padded at its start: half the way to the nearest speech, and PADDING at most."""
    order = np.argsort(start, kind="stable")
    heard_until = np.empty(len(order))
    heard_until[order] = np.append(-np.inf, np.maximum.accumulate(end[order]))[:-1]
    return np.asarray(np.clip((start - heard_until) / 2, 0, PADDING))
