"""A back-off n-gram model as a trie of flat arrays, and its scores for words with hidden boundaries between them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausula.runtime.arrays import Flags, Floats
from clausula.runtime.kernels import kernel

HIGHEST_ORDER = 6
START, END, UNKNOWN, EVENT = "<s>", "</s>", "<unk>", "<SU>"
RESERVED = (START, END, UNKNOWN, EVENT)
NEVER = -99.0
ROOT, ABSENT = 0, -1
_LN_10 = float(np.log(10))

Numbers = NDArray[np.int32]


class Trie(NamedTuple):
    """A node's children are the nodes from `first_child[node]` to `first_child[node + 1]`, in the order of `word`.

    `shorter` is the node for its n-gram less the first word, or less as many as must go.
    """

    first_child: Numbers
    word: Numbers
    probability: NDArray[np.float32]
    backoff: NDArray[np.float32]
    shorter: Numbers


@dataclass(frozen=True, eq=False)
class NGramModel:
    """Node 0 is the empty history and node 1 + w the unigram w; the rest follow in the order of (`parent`, `word`).

    Probabilities and back-off weights are base-10 logarithms, as in an ARPA file. A boundary is the word EVENT or, in
    a model without it, the end of one sentence and the start of the next. Unsound arrays raise ValueError.
    """

    vocabulary: tuple[str, ...]
    order: int
    parent: Numbers
    word: Numbers
    probability: NDArray[np.float32]
    backoff: NDArray[np.float32]

    def __post_init__(self) -> None:
        count, size = len(self.parent), len(self.vocabulary)
        for array, dtype in ((self.parent, "i4"), (self.word, "i4"), (self.probability, "f4"), (self.backoff, "f4")):
            if array.shape != (count,) or array.dtype != dtype or not np.isfinite(array).all():
                raise ValueError("an n-gram model's arrays do not match")
        parent, word = self.parent[1:].astype(np.int64), self.word[1:]
        keys = parent * size + word
        if not (
            isinstance(self.order, int)
            and 2 <= self.order <= HIGHEST_ORDER
            and (EVENT in self.vocabulary or {START, END} <= set(self.vocabulary))
            and all(isinstance(text, str) for text in self.vocabulary)
            and np.array_equal(keys[:size], np.arange(size))
            and (np.diff(keys) > 0).all()
            and ((parent < np.arange(1, count)) & (word >= 0) & (word < size)).all()
        ):
            raise ValueError("an n-gram model's arrays do not form a trie")

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Parents are stored as steps, which pack well."""
        return {
            "ngrams.parent_step": np.diff(self.parent, prepend=np.int32(0)),
            "ngrams.word": self.word,
            "ngrams.probability": self.probability,
            "ngrams.backoff": self.backoff,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], vocabulary: Iterable[str], order: int) -> "NGramModel":
        parent = np.cumsum(arrays["ngrams.parent_step"].astype(np.int32, casting="safe"), dtype=np.int32)
        rest = (arrays[f"ngrams.{name}"] for name in ("word", "probability", "backoff"))
        return cls(tuple(vocabulary), order, parent, *rest)

    def log_probability(self, history: Iterable[str], word: str) -> float:
        """The natural logarithm of P(word | history), for words spelled as in the vocabulary."""
        node = ROOT
        for text in history:
            node = _step(self._trie, node, self._number(text))[1]
        return float(_step(self._trie, node, self._number(word))[0]) * _LN_10

    def lattice(self, forms: Iterable[str], is_last: Flags) -> Floats:
        """Natural log-probabilities of shape (words, states, 2): of each word and then no boundary, or a boundary.

        A state's bits say which of the gaps before the word held boundaries, the latest in the lowest bit. Each stream
        begins in state 1, after a boundary.
        """
        numbers, unknown = self._ordinary_numbers, self._number(UNKNOWN)
        words = np.array([numbers.get(form, unknown) for form in forms], dtype=np.int32)
        opening = self._number(START) + 1 if START in self._numbers else ROOT
        if is_word := EVENT in self._numbers:
            opening = _step(self._trie, opening, self._numbers[EVENT])[1]
        event, states = self._numbers[EVENT if is_word else END], 1 << (self.order - 1)
        scores: Floats = _lattice(self._trie, words, is_last, states, event, opening, not is_word)
        scores *= _LN_10
        return scores

    def _number(self, text: str) -> int:
        return self._numbers.get(text, self._numbers.get(UNKNOWN, ABSENT))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {text: number for number, text in enumerate(self.vocabulary)}

    @cached_property
    def _ordinary_numbers(self) -> dict[str, int]:
        return {text: number for text, number in self._numbers.items() if text not in RESERVED}

    @cached_property
    def _trie(self) -> Trie:
        count = len(self.parent)
        first_child = np.cumsum(np.append(1, np.bincount(self.parent[1:], minlength=count)), dtype=np.int32)
        trie = Trie(first_child, self.word, self.probability, self.backoff, np.zeros(count, dtype=np.int32))
        _link(trie, self.parent)
        return trie


@kernel(inline="always")
def _step(trie: Trie, node: int, word: int) -> tuple[float, int]:
    """The word's log-probability after the history `node`, and the history after it."""
    score = 0.0
    while node != ROOT:
        low, end = trie.first_child[node], trie.first_child[node + 1]
        high = end
        while low < high:
            middle = (low + high) >> 1
            if trie.word[middle] < word:
                low = middle + 1
            else:
                high = middle
        if low < end and trie.word[low] == word:
            return score + trie.probability[low], low
        score += trie.backoff[node]
        node = trie.shorter[node]
    # A word that a closed vocabulary lacks costs every path the same at this point.
    return (score, ROOT) if word == ABSENT else (score + trie.probability[word + 1], word + 1)


@kernel()
def _link(trie: Trie, parent: Numbers) -> None:
    for node in range(trie.first_child[1], len(parent)):
        trie.shorter[node] = _step(trie, trie.shorter[parent[node]], trie.word[node])[1]


@kernel()
def _lattice(
    trie: Trie, words: Numbers, is_last: Flags, states: int, event: int, opening: int, restarts: bool
) -> Floats:
    scores = np.zeros((len(words), states, 2))
    histories, following = np.full(states, opening), np.full(states, opening)
    half = states // 2
    for position, word in enumerate(words):
        for state in range(states):
            # Two states that differ only in the oldest gap often share a history, and always share their successors.
            if state >= half and histories[state] == histories[state - half]:
                scores[position, state, 0] = scores[position, state - half, 0]
                scores[position, state, 1] = scores[position, state - half, 1]
                continue
            score, after_word = _step(trie, histories[state], word)
            ending, after_event = _step(trie, after_word, event)
            scores[position, state, 0], scores[position, state, 1] = score, score + ending
            if state < half:
                following[2 * state], following[2 * state + 1] = after_word, opening if restarts else after_event
        histories, following = following, histories
        if is_last[position]:
            histories[:] = opening
    return scores
