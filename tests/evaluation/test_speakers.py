"""Pairing the speakers of two transcripts."""

import tracemalloc
from collections import Counter
from itertools import pairwise, product

import numpy as np
from builders import timed_words
from hypothesis import given
from hypothesis import strategies as st

from clausula.evaluation.scores import compare_words, tally
from clausula.evaluation.speakers import pair_speakers

SPEECH = st.lists(st.integers(0, 4), min_size=1, max_size=6)


def by_comparing_all(one, other):
    def likeness(pair):
        bigrams = Counter(pairwise([-1, *one[pair[0]]])), Counter(pairwise([-1, *other[pair[1]]]))
        return (bigrams[0] & bigrams[1]).total() / (bigrams[0].total() + bigrams[1].total())

    partners = {}
    for own, theirs in sorted(product(range(len(one)), repeat=2), key=likeness, reverse=True):
        if own not in partners and theirs not in partners.values():
            partners[own] = theirs
    return [partners[own] for own in range(len(one))]


@given(st.lists(st.tuples(SPEECH, SPEECH), min_size=1, max_size=32))
def test_it_agrees_with_comparing_every_pair(speakers):
    one, other = zip(*speakers, strict=True)
    assert pair_speakers(one, other) == by_comparing_all(one, other)


def test_many_speakers_are_found_in_any_order_despite_wrong_words():
    random = np.random.default_rng(0)
    one, order = [[0, 1, *words] for words in random.integers(2, 500, (300, 8)).tolist()], random.permutation(300)
    assert pair_speakers(one, [[*one[own][:-1], 0] for own in order]) == np.argsort(order).tolist()


def test_the_work_grows_no_faster_than_the_speakers():
    def peak_memory(count):
        reference = [word for at in range(count) for word in timed_words(f"we can | go w{at} now |", f"s{at}", 3 * at)]
        found = [word._replace(text=word.text.replace("now", "know"), speaker=word.speaker[::-1]) for word in reference]
        tracemalloc.start()
        outcomes = tally(compare_words(reference, found)).outcomes()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert outcomes == (2 * count, 0, 0)
        return peak

    peak_memory(2)
    assert peak_memory(600) < 6 * peak_memory(150)
