"""Tokens, pauses and unknown speech as networks of states for the Viterbi search."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import inf, log
from typing import NamedTuple

import numpy as np

from clausula.runtime.arrays import Indices, Samples
from clausula.speech.align import broad_sounds
from clausula.speech.align.acoustics import SILENCE, STATES, acoustic_model
from clausula.speech.align.pronunciation import Pronunciation
from clausula.speech.align.tokens import Token
from clausula.speech.align.viterbi import IMPOSSIBLE, Network

# Prices, in natural log units, chosen on the interviews' dev split, clean and spoiled, and on four AMI clips.
FREE_PHONE = 4.0
PAUSE_PRICE, OTHER_SPEECH_PRICE = 4.0, 40.0
FILLER_FRAME = 0.25
FIRST_SKIP, NEXT_SKIP = 50.0, 8.0
LATENESS = 0.05
BROAD_FRAME = log(2)
"""Broad sounds have no usual length, so staying in a state and leaving it are equally likely."""

# Senones that the acoustic model lacks. They are negative, since they index the last columns of the scores.
PAUSE, OTHER_SPEECH, BROAD_PAUSE, BROAD_OTHER_SPEECH = -1, -2, -3, -4
FIRST_BROAD = BROAD_OTHER_SPEECH - broad_sounds.COLUMNS


class Chain(NamedTuple):
    """A row of states from one junction to another: a pronunciation, or a filler if it has no phones."""

    source: int
    target: int
    senones: Indices
    transitions: Samples
    phones: Pronunciation = ()
    earliest: float = 0.0
    latest: float = inf


def token_chains(tokens: Sequence[Token], span: range) -> Iterator[Chain]:
    """Some of the tokens in a row, with room for a pause or unknown speech at each junction."""
    for junction in range(len(span) + 1):
        is_broad = tokens[span[max(junction - 1, 0)]].is_broad
        yield Chain(junction, junction, *_filler(BROAD_PAUSE if is_broad else PAUSE, PAUSE_PRICE))
        yield Chain(junction, junction, *_filler(BROAD_OTHER_SPEECH if is_broad else OTHER_SPEECH, OTHER_SPEECH_PRICE))
    for junction, position in enumerate(span):
        token = tokens[position]
        before, after = _edge_phone(tokens, position - 1, -1), _edge_phone(tokens, position + 1, 0)
        for phones in token.pronunciations:
            states = _broad_states(phones) if token.is_broad else _word_states(before, phones, after)
            yield Chain(junction, junction + 1, *states, phones, token.earliest, token.latest)


def network_of(chains: Sequence[Chain], first_frame: int = 0) -> tuple[Indices, Network]:
    """The senones to score, beginning with those of the bare phones, and a network over their columns.

    The made-up senones follow them: two, or all if any chain is of broad sounds.
    """
    used = np.hstack([chain.senones for chain in chains])
    senones = np.union1d(used[used >= 0], np.arange(STATES * len(acoustic_model().phones)))
    width = len(senones) - (FIRST_BROAD if used.min() < OTHER_SPEECH else OTHER_SPEECH)
    columns = np.where(used < 0, width + used, np.searchsorted(senones, used))
    stay, leave = np.vstack([chain.transitions for chain in chains]).T.copy()
    slots = np.cumsum([0, *(len(chain.transitions) for chain in chains)])
    sources, targets = np.array([(chain.source, chain.target) for chain in chains]).T.copy()
    bounds = np.array([(chain.earliest, chain.latest) for chain in chains]) - first_frame
    # The search is compiled on the promise that every number is finite.
    earliest, latest = bounds.T.clip(IMPOSSIBLE, -IMPOSSIBLE).astype(np.float32, order="C")
    arrays = (columns.astype(np.uint32, order="C"), stay, leave, slots, sources, targets, earliest, latest)
    return senones, Network(*arrays, LATENESS, FIRST_SKIP, NEXT_SKIP)


@cache
def phone_loop() -> Network:
    """Any English phones in any order."""
    chains = [
        Chain(0, 0, *_behind_slot(np.tile(STATES * phone + np.arange(STATES), (2, 1)), transitions, FREE_PHONE))
        for phone, transitions in enumerate(acoustic_model().transitions)
    ]
    return network_of(chains)[1]


@cache
def broad_loop() -> Network:
    """Any broad sounds and pauses in any order."""
    chains = [Chain(0, 0, *_broad_states((sound,), FREE_PHONE)) for sound in broad_sounds.LETTER_SOUNDS]
    return network_of([*chains, Chain(0, 0, *_filler(BROAD_PAUSE, PAUSE_PRICE))])[1]


def scores_along(scores: Samples, network: Network, path: Indices) -> Samples:
    """The score of each frame in the state that a path has there."""
    return np.asarray(scores[np.arange(len(path)), network.columns[:, path]].max(axis=0))


def visits(network: Network, path: Indices) -> Iterator[tuple[int, int, int]]:
    """Each chain that a path passes through, with its first frame and the frame after its last."""
    chains = np.searchsorted(network.slots, path) - 1
    for first, last in pairwise([*np.flatnonzero(np.diff(chains, prepend=-1)).tolist(), len(path)]):
        yield int(chains[first]), first, last


def _edge_phone(tokens: Sequence[Token], position: int, edge: int) -> str:
    """The first or last phone of an English token, as context for its neighbour."""
    is_english = 0 <= position < len(tokens) and not tokens[position].is_broad
    return tokens[position].pronunciations[0][edge] if is_english else SILENCE


def _behind_slot(senones: Indices, transitions: Samples, price: float) -> tuple[Indices, Samples]:
    """Put an entry slot before states with senones of shape (2, states) and transitions of shape (states, 2)."""
    return np.hstack([senones[:, :1], senones]), np.vstack([np.array([IMPOSSIBLE, -price], np.float32), transitions])


@cache
def _filler(senone: int, price: float) -> tuple[Indices, Samples]:
    return _behind_slot(np.full((2, STATES), senone), np.full((STATES, 2), -FILLER_FRAME, np.float32), price)


@lru_cache(maxsize=4096)
def _broad_states(sounds: Pronunciation, price: float = 0.0) -> tuple[Indices, Samples]:
    senones = FIRST_BROAD + np.array([column for sound in sounds for column in broad_sounds.columns_of(sound)])
    return _behind_slot(np.tile(senones, (2, 1)), np.full((len(senones), 2), -BROAD_FRAME, np.float32), price)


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
