"""Folds for cross-validation that keep a group, such as a recording or one speaker's recordings, together."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from clausula.records.errors import ClausulaError
from clausula.runtime.arrays import Indices

Item = TypeVar("Item")


class Fold(NamedTuple, Generic[Item]):
    repeat: int
    train: list[Item]
    test: list[Item]


def assign_folds(groups: Indices, count: int, pieces: Indices | None = None) -> Indices:
    """Each row's fold, from 0 to `count` - 1. `groups` numbers each row's group from 0, and they are dealt out in turn.

    With fewer groups than folds, the rows are cut into runs of equal length instead. `pieces` may then number, in
    rising order, the smallest parts that must stay whole, such as sentences.
    """
    if groups.max() + 1 >= count:
        return groups % count
    pieces = np.arange(len(groups)) if pieces is None else pieces
    return np.asarray(pieces * count // (pieces[-1] + 1))


def cross_validation(
    items: Sequence[Item],
    folds: int,
    repeats: int = 1,
    *,
    group: Callable[[Item], Hashable] | None = None,
    seed: int = 0,
) -> Iterator[Fold[Item]]:
    """Each repeat shuffles the items anew and tests every one once. Those with the same `group` stay together."""
    keys = range(len(items)) if group is None else map(group, items)
    numbers: dict[Hashable, int] = {}
    groups = [numbers.setdefault(key, len(numbers)) for key in keys]
    if folds < 2 or repeats < 1:
        raise ClausulaError("cross-validation needs at least 2 folds and 1 repeat")
    if folds > len(numbers):
        what = "recordings" if len(numbers) == len(items) else "groups of recordings that share speakers"
        raise ClausulaError(f"{folds} folds need at least {folds} {what}, and there are {len(numbers)}")
    random = np.random.default_rng(seed)
    for repeat in range(repeats):
        places = assign_folds(random.permutation(len(numbers))[groups], folds).tolist()
        for fold in range(folds):
            train = [item for item, place in zip(items, places, strict=True) if place != fold]
            yield Fold(repeat, train, [item for item, place in zip(items, places, strict=True) if place == fold])
