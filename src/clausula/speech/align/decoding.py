"""Fit a few words to a few seconds of sound, allowing for pauses, other speech and words that were never said.

Scores are log likelihood ratios against the best free sequence of phones, so they mean much the same in any recording.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from clausula.runtime.arrays import Indices, Samples
from clausula.speech.align.acoustics import NOISE, SILENCE, STATES, acoustic_model
from clausula.speech.align.cepstra import Cepstra
from clausula.speech.align.pronunciation import Pronunciation
from clausula.speech.align.viterbi import IMPOSSIBLE, Network, best_path

# Prices, in natural log units, chosen on the interviews' dev split, clean and spoiled, and on four AMI clips.
FREE_PHONE = 4.0
PAUSE = 4.0
FILLER_FRAME = 0.25
OTHER_SPEECH, OTHER_SPEECH_FRAME = 40.0, 2.5
FIRST_SKIP, NEXT_SKIP = 50.0, 8.0
LATENESS = 0.05
CHANCE = 0.9
"""A word gathers evidence in each frame that scores less than this below free phones."""

# Two made-up senones, for the last columns of the scores.
_PAUSE, _OTHER_SPEECH = -1, -2


class Token(NamedTuple):
    """A word to look for, and the frames between which it is expected."""

    pronunciations: tuple[Pronunciation, ...]
    earliest: float
    latest: float


class Placement(NamedTuple):
    """Where a token was heard. `edges` are the frames at which its phones begin, and then its end."""

    position: int
    phones: Pronunciation
    edges: tuple[int, ...]
    evidence: float
    """How much better the word fits than it would by chance."""
    follows: bool
    """Whether only a pause, if anything, parts it from the token before."""

    @property
    def start(self) -> int:
        return self.edges[0]

    @property
    def end(self) -> int:
        return self.edges[-1]


class _Chain(NamedTuple):
    source: int
    target: int
    senones: Indices
    transitions: Samples
    phones: Pronunciation = ()
    earliest: float = 0.0
    latest: float = inf


class Decoded(NamedTuple):
    placements: list[Placement]
    speech_frames: int


@dataclass(frozen=True)
class Decoder:
    """Tokens in spoken order, and the sound in which to find them."""

    tokens: Sequence[Token]
    cepstra: Cepstra

    def decode(self, words: range, frames: range, *, open_start: bool = False, open_end: bool = False) -> Decoded:
        """Place some tokens in some frames. At an open start or end, leaving tokens out costs nothing."""
        if not words or len(frames) < STATES:
            return Decoded([], 0)
        chains = list(self._chains(words))
        senones, network = _network(chains, frames.start)
        scores, speech_frames = _relative_scores(self.cepstra.read(frames), senones)
        skips = np.append(0, -FIRST_SKIP - NEXT_SKIP * np.arange(len(words))).astype(np.float32)
        path = best_path(scores, network, skips * (not open_start), skips[::-1] * (not open_end))

        evidence = np.cumsum(np.append(0, _along(scores, network, path) + CHANCE))
        placements, expected = [], None
        for index, first, last in _visits(network, path):
            chain = chains[index]
            if chain.phones:
                onsets = network.slots[index] + 1 + STATES * np.arange(len(chain.phones) + 1)
                edges = tuple((frames.start + first + np.searchsorted(path[first:last], onsets)).tolist())
                gain = float(evidence[last] - evidence[first])
                placements.append(Placement(words[chain.source], chain.phones, edges, gain, chain.source == expected))
                expected = chain.target
            elif chain.senones[0, 0] == _OTHER_SPEECH:
                expected = None
        return Decoded(placements, speech_frames)

    def _chains(self, words: range) -> Iterator[_Chain]:
        for junction in range(len(words) + 1):
            yield _Chain(junction, junction, *_filler(_PAUSE, PAUSE))
            yield _Chain(junction, junction, *_filler(_OTHER_SPEECH, OTHER_SPEECH))
        for junction, position in enumerate(words):
            token = self.tokens[position]
            before = self.tokens[position - 1].pronunciations[0][-1] if position else SILENCE
            after = self.tokens[position + 1].pronunciations[0][0] if position + 1 < len(self.tokens) else SILENCE
            for phones in token.pronunciations:
                states = _word_states(before, phones, after)
                yield _Chain(junction, junction + 1, *states, phones, token.earliest, token.latest)


def _behind_slot(senones: Indices, transitions: Samples, price: float) -> tuple[Indices, Samples]:
    """Put an entry slot before states with senones of shape (2, states) and transitions of shape (states, 2)."""
    return np.hstack([senones[:, :1], senones]), np.vstack([np.array([IMPOSSIBLE, -price], np.float32), transitions])


@cache
def _filler(senone: int, price: float) -> tuple[Indices, Samples]:
    return _behind_slot(np.full((2, STATES), senone), np.full((STATES, 2), -FILLER_FRAME, np.float32), price)


@lru_cache(maxsize=4096)
def _word_states(before: str, phones: Pronunciation, after: str) -> tuple[Indices, Samples]:
    """A word's states. A pause may or may not part it from its neighbours, so its outer phones take either context."""
    model = acoustic_model()
    joined = np.array([model.phones.index(phone) for phone in (before, *phones, after)])
    alone = joined.copy()
    alone[[0, -1]] = model.phones.index(SILENCE)
    contexts = np.stack([joined, alone])
    place = np.arange(len(phones))
    senones = model.triphones[
        (place == 0) + 2 * (place == place[-1]), contexts[:, 1:-1], contexts[:, :-2], contexts[:, 2:]
    ]
    return _behind_slot(senones.reshape(2, -1).astype(np.intp), model.transitions[joined[1:-1]].reshape(-1, 2), 0.0)


def _network(chains: Sequence[_Chain], first_frame: int) -> tuple[Indices, Network]:
    """The senones to score, beginning with those of the bare phones, and a network over their columns."""
    used = np.hstack([chain.senones for chain in chains])
    senones = np.union1d(used[used >= 0], np.arange(STATES * len(acoustic_model().phones)))
    columns = np.where(used < 0, len(senones) + 2 + used, np.searchsorted(senones, used))
    stay, leave = np.vstack([chain.transitions for chain in chains]).T.copy()
    slots = np.cumsum([0, *(len(chain.transitions) for chain in chains)])
    sources, targets = np.array([(chain.source, chain.target) for chain in chains]).T.copy()
    bounds = np.array([(chain.earliest, chain.latest) for chain in chains]) - first_frame
    # The search is compiled on the promise that every number is finite.
    earliest, latest = bounds.T.clip(IMPOSSIBLE, -IMPOSSIBLE).astype(np.float32, order="C")
    arrays = (columns.astype(np.uint32, order="C"), stay, leave, slots, sources, targets, earliest, latest)
    return senones, Network(*arrays, LATENESS, FIRST_SKIP, NEXT_SKIP)


@cache
def _phone_loop() -> Network:
    chains = [
        _Chain(0, 0, *_behind_slot(np.tile(STATES * phone + np.arange(STATES), (2, 1)), transitions, FREE_PHONE))
        for phone, transitions in enumerate(acoustic_model().transitions)
    ]
    return _network(chains, 0)[1]


def _relative_scores(features: Samples, senones: Indices) -> tuple[Samples, int]:
    """Scores against free phones, with the made-up senones added; and the number of frames that sound like speech."""
    model = acoustic_model()
    # Any two senones will do to reserve the last columns.
    scores = model.score(features, np.append(senones, [0, 0]))
    anywhere = np.zeros(1, np.float32)
    scores -= _along(scores, _phone_loop(), best_path(scores, _phone_loop(), anywhere, anywhere))[:, None]
    silent = [STATES * model.phones.index(phone) + state for phone in (SILENCE, NOISE) for state in range(STATES)]
    scores[:, _PAUSE] = np.minimum(scores[:, silent].max(axis=1), 0)
    scores[:, _OTHER_SPEECH] = np.maximum(scores[:, _PAUSE], -OTHER_SPEECH_FRAME)
    return scores, int((scores[:, _PAUSE] < -OTHER_SPEECH_FRAME).sum())


def _along(scores: Samples, network: Network, path: Indices) -> Samples:
    return np.asarray(scores[np.arange(len(path)), network.columns[:, path]].max(axis=0))


def _visits(network: Network, path: Indices) -> Iterator[tuple[int, int, int]]:
    """Each chain that a path passes through, with its first frame and the frame after its last."""
    chains = np.searchsorted(network.slots, path) - 1
    for first, last in pairwise([*np.flatnonzero(np.diff(chains, prepend=-1)).tolist(), len(path)]):
        yield int(chains[first]), first, last
