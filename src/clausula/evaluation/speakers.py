"""Pairing the speakers of two transcripts by what they say, since they seldom have the same names."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

Bigrams = Counter[tuple[int, int]]

_MOST_RIVALS = 32
"""With more speakers than this, each is compared with only some of the others, so that the work stays linear."""


def pair_speakers(one: Sequence[Sequence[int]], other: Sequence[Sequence[int]]) -> list[int]:
    """For each speaker's words in `one`, the index of a speaker in `other`, which has as many. Words are numbers.

    Speakers whose counts of bigrams agree best are paired first. Those who share none are paired in order.
    """
    own_bigrams, other_bigrams = ([Counter(pairwise([-1, *words])) for words in side] for side in (one, other))
    partners = dict(_identical(own_bigrams, other_bigrams))
    free = dict.fromkeys(sorted(set(range(len(other))) - set(partners.values())))
    users: dict[tuple[int, int], list[int]] = defaultdict(list)
    for speaker in free:
        for bigram in other_bigrams[speaker]:
            users[bigram].append(speaker)

    unpaired = [speaker for speaker in range(len(one)) if speaker not in partners]
    candidates = []
    for own in unpaired:
        shared: Counter[int] = Counter()
        for bigram, count in own_bigrams[own].items():
            # Speakers first speak in about the same order on both sides, so the likely ones lie near this one.
            for theirs in _nearest(users[bigram], own):
                shared[theirs] += min(count, other_bigrams[theirs][bigram])
        ranked = sorted(
            (-count / (len(one[own]) + len(other[theirs])), own, theirs) for theirs, count in shared.items()
        )
        candidates += ranked[:_MOST_RIVALS]
    for _, own, theirs in sorted(candidates):
        if own not in partners and theirs in free:
            partners[own] = theirs
            del free[theirs]
    partners.update(zip([own for own in unpaired if own not in partners], free, strict=True))
    return [partners[own] for own in range(len(one))]


def _identical(one: Sequence[Bigrams], other: Sequence[Bigrams]) -> Iterator[tuple[int, int]]:
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for theirs in reversed(range(len(other))):
        waiting[frozenset(other[theirs].items())].append(theirs)
    for own, bigrams in enumerate(one):
        if same := waiting.get(frozenset(bigrams.items())):
            yield own, same.pop()


def _nearest(speakers: list[int], place: int) -> list[int]:
    first = max(min(bisect_left(speakers, place) - _MOST_RIVALS // 2, len(speakers) - _MOST_RIVALS), 0)
    return speakers[first : first + _MOST_RIVALS]
