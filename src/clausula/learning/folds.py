"""Repeated k-fold cross-validation that never splits a recording, or a group of them such as one speaker's."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from clausula.records.errors import ClausulaError

Item = TypeVar("Item")


class Fold(NamedTuple, Generic[Item]):
    repeat: int
    train: list[Item]
    test: list[Item]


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
        places = (random.permutation(len(numbers)) % folds)[groups].tolist()
        for fold in range(folds):
            train = [item for item, place in zip(items, places, strict=True) if place != fold]
            yield Fold(repeat, train, [item for item, place in zip(items, places, strict=True) if place == fold])
