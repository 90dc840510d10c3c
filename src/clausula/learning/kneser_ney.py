"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998) of a hidden-event n-gram model."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clausula.learning.ngrams import END, EVENT, NEVER, RESERVED, ROOT, START, UNKNOWN, NGramModel, Numbers
from clausula.runtime.arrays import Flags, Floats, Indices

_SMALL_SAMPLE_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


class _Level(NamedTuple):
    """The distinct n-grams of one length. `history` and `suffix` point into the level below."""

    history: Indices
    word: Indices
    suffix: Indices
    occurrences: Indices
    opens_stream: Flags


def estimate(forms: Sequence[str], is_boundary: Flags, is_last: Flags, *, order: int, cutoff: int) -> NGramModel:
    """A model of streams of words with EVENT at each boundary. Words seen once stand for unknown ones.

    Trigrams and longer n-grams seen fewer than `cutoff` times are left out, and their probability goes to backing off.
    """
    common = [form for form, count in Counter(forms).most_common() if count > 1 and form.split() == [form]]
    vocabulary = tuple(dict.fromkeys([*RESERVED, *common]))
    levels = _levels(_tokens(forms, is_boundary, is_last, vocabulary), len(vocabulary), order)

    lower = np.array([1 / (len(vocabulary) - 1)])
    nodes, count = np.array([ROOT]), 1
    parents, words, probabilities, backoffs = [nodes], [nodes], [np.ones(1)], []
    kept_below = np.ones(1, dtype=bool)
    for length, level in enumerate(levels, 1):
        counts = level.occurrences
        if length < order:
            # Below the top, an n-gram counts once for each word that comes before it.
            counts = np.where(level.opens_stream, counts, np.bincount(levels[length].suffix, minlength=len(counts)))
        if length == 1:
            counts = np.where(level.opens_stream, 0, counts)
        kept = level.occurrences >= (cutoff if length > 2 else 0)
        own = np.where(kept, counts - _discounts(counts)[np.minimum(counts, 3)], 0)
        totals = np.maximum(np.bincount(level.history, counts, len(nodes)), 1)
        left_over = 1 - np.bincount(level.history, own, len(nodes)) / totals
        lower = own / totals[level.history] + left_over[level.history] * lower[level.suffix]

        backoffs.append(left_over[kept_below])
        parents.append(nodes[level.history[kept]])
        words.append(level.word[kept])
        probabilities.append(lower[kept])
        nodes, count, kept_below = count + np.cumsum(kept) - 1, count + int(kept.sum()), kept
    backoffs.append(np.ones(int(kept_below.sum())))

    probability, backoff = (np.log10(np.concatenate(part)).astype(np.float32) for part in (probabilities, backoffs))
    probability[1 + vocabulary.index(START)], backoff[ROOT] = NEVER, 0
    parent, word = (np.concatenate(part).astype(np.int32) for part in (parents, words))
    return NGramModel(vocabulary, order, parent, word, probability, backoff)


def _tokens(forms: Sequence[str], is_boundary: Flags, is_last: Flags, vocabulary: Sequence[str]) -> Numbers:
    """Each stream as START EVENT word ... EVENT END, so that its first word is like any other that opens a unit."""
    numbers = {text: number for number, text in enumerate(vocabulary)}
    start, end, unknown, event = (numbers.pop(text) for text in (START, END, UNKNOWN, EVENT))
    slots = np.tile(np.array([start, event, unknown, event, end], dtype=np.int32), (len(forms), 1))
    slots[:, 2] = [numbers.get(form, unknown) for form in forms]
    is_first = np.append(True, is_last[:-1])
    return slots[np.column_stack([is_first, is_first, np.ones_like(is_first), is_boundary, is_last])]  # type: ignore[no-any-return]


def _levels(tokens: Numbers, size: int, order: int) -> list[_Level]:
    positions, start = np.arange(len(tokens)), RESERVED.index(START)
    depth = positions - np.maximum.accumulate(np.where(tokens == start, positions, 0))
    everything, nothing = np.arange(size), np.zeros(size, dtype=np.intp)
    levels = [_Level(nothing, everything, nothing, np.bincount(tokens, minlength=size), everything == start)]
    ending_at = tokens.astype(np.int64)
    for length in range(2, order + 1):
        ends = np.flatnonzero(depth >= length - 1)
        keys = ending_at[ends - 1] * size + tokens[ends]
        keys, first, numbers, occurrences = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        example = ends[first]
        levels.append(_Level(keys // size, keys % size, ending_at[example], occurrences, depth[example] == length - 1))
        ending_at[ends] = numbers
    return levels


def _discounts(counts: Indices) -> Floats:
    """What is taken from a count of 0, 1, 2 and more (Chen and Goodman's equation 26)."""
    with_count = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if with_count.all():
        ratio, count = with_count[0] / (with_count[0] + 2 * with_count[1]), np.arange(1, 4)
        discounts = count - (count + 1) * ratio * with_count[1:] / with_count[:-1]
        if (discounts > 0).all():
            return np.append(0, discounts)
    return np.array(_SMALL_SAMPLE_DISCOUNTS)
