"""Pairing the gaps of two transcripts of the same speech."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from clausula.cues.pause import pause_after
from clausula.records.timeline import Timeline
from clausula.records.words import Word
from clausula.text.marks import plain

SHORT_STRETCH = 3
_USUAL_DISTANCE = 64
# Taken for different words, these would hide the gap after them, which is where transcripts most often disagree.
_SAME_WORDS = {"ok": "okay", "o.k": "okay", "mhm": "mm-hmm", "mhmm": "mm-hmm", "mm-hm": "mm-hmm"}

GapPair = tuple[range, range]
"""Gaps of the reference and of the other transcript that count as one. Gap i follows word i; a side may be empty."""


def pair_gaps(reference: Sequence[Word], other: Sequence[Word]) -> Iterator[GapPair]:
    """Every gap of both transcripts, once and in order.

    Where the words differ for up to three a side, the stretch counts as one gap. Of a longer stretch only the two
    edges are paired.
    """
    matches = [(-1, -1), *_matching_words(reference, other), (len(reference), len(other))]
    for (left, other_left), (right, other_right) in pairwise(matches):
        gaps, other_gaps = range(max(left, 0), right), range(max(other_left, 0), other_right)
        if max(right - left, other_right - other_left) - 1 <= SHORT_STRETCH:
            if gaps or other_gaps:
                yield gaps, other_gaps
        elif left < 0:
            # A stretch that opens the transcripts has only one edge.
            yield from _unpaired(gaps[:-1], other_gaps[:-1])
            yield gaps[-1:], other_gaps[-1:]
        elif min(len(gaps), len(other_gaps)) <= 1:
            # One side has a single gap here, which either edge of the other side may match.
            yield from _one_against_many(gaps, other_gaps, reference, other)
        else:
            yield gaps[:1], other_gaps[:1]
            yield from _unpaired(gaps[1:-1], other_gaps[1:-1])
            yield gaps[-1:], other_gaps[-1:]


def _one_against_many(
    gaps: range, other_gaps: range, reference: Sequence[Word], other: Sequence[Word]
) -> Iterator[GapPair]:
    many, words = (gaps, reference) if len(gaps) > len(other_gaps) else (other_gaps, other)
    if words[many[0]].closes and not words[many[-1]].closes:
        yield gaps[:1], other_gaps[:1]
        yield from _unpaired(gaps[1:], other_gaps[1:])
    else:
        yield from _unpaired(gaps[:-1], other_gaps[:-1])
        yield gaps[-1:], other_gaps[-1:]


def _unpaired(gaps: range, other_gaps: range) -> Iterator[GapPair]:
    yield from ((range(gap, gap + 1), range(0)) for gap in gaps)
    yield from ((range(0), range(gap, gap + 1)) for gap in other_gaps)


def word_numbers(reference: Sequence[Word], other: Sequence[Word]) -> tuple[list[int], list[int]]:
    """Both transcripts as numbers, the same for words that differ only in case, marks or "OK" and "okay"."""
    numbers: dict[str, int] = {}
    sides = ([plain(word.text) for word in side] for side in (reference, other))
    one, two = ([numbers.setdefault(_SAME_WORDS.get(form, form), len(numbers)) for form in side] for side in sides)
    return one, two


def edit_distance(one: list[int], other: list[int]) -> int:
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(one, other, score_hint=_USUAL_DISTANCE)


def _matching_words(reference: Sequence[Word], other: Sequence[Word]) -> Iterator[tuple[int, int]]:
    from rapidfuzz.distance import Levenshtein

    for block in Levenshtein.opcodes(*word_numbers(reference, other), score_hint=_USUAL_DISTANCE).as_matching_blocks():
        yield from zip(range(block.a, block.a + block.size), range(block.b, block.b + block.size), strict=True)


def transfer_labels(reference: Sequence[Word], other: Sequence[Word]) -> tuple[Word, ...]:
    """The other transcript's words, closing units where the reference does: in doubt, at the longest pause."""
    pause = np.nan_to_num(pause_after(Timeline.of(other))).tolist()
    labelled = [word._replace(closes=None) for word in other]
    for gaps, other_gaps in pair_gaps(reference, other):
        endings = [reference[gap].closes for gap in gaps if reference[gap].closes]
        if endings and other_gaps:
            chosen = max(reversed(other_gaps), key=pause.__getitem__)
            labelled[chosen] = labelled[chosen]._replace(closes=endings[-1])
    return tuple(labelled)
