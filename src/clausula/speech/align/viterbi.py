"""The best path through a row of junctions joined by left-to-right chains of states."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausula.runtime.arrays import Indices, Samples
from clausula.runtime.kernels import kernel

IMPOSSIBLE = np.float32(-1e30)


class Network(NamedTuple):
    """Chains lie end to end in the arrays of states, each after a slot of its own through which it is entered."""

    columns: NDArray[np.uint32]
    """Two columns of the scores for each state, of shape (2, states). The state takes the better in each frame."""
    stay: Samples
    leave: Samples
    """By state: log probabilities. An entry slot's `leave` is the price of taking its chain."""
    slots: Indices
    """Each chain's entry slot, and last the number of states."""
    sources: Indices
    targets: Indices
    """By chain: the junctions that it joins."""
    earliest: Samples
    latest: Samples
    """By chain: the frames between which it is expected."""
    lateness: float
    """The price of each frame by which a chain begins or ends outside those."""
    first_skip: float
    next_skip: float
    """The price of passing to the next junction with no chain, and of each further one in a row."""


def best_path(scores: Samples, network: Network, opening: Samples, closing: Samples) -> Indices:
    """The state in each frame. `opening` and `closing` score each junction as the first and as the last."""
    path: Indices = _search(scores, *network, opening, closing)
    return path


@kernel(fastmath=True)
def _search(
    scores: Samples,
    columns: NDArray[np.uint32],
    stay: Samples,
    leave: Samples,
    slots: Indices,
    sources: Indices,
    targets: Indices,
    earliest: Samples,
    latest: Samples,
    lateness: float,
    first_skip: float,
    next_skip: float,
    opening: Samples,
    closing: Samples,
) -> Indices:
    frames, states = len(scores), len(stay)
    advanced = np.empty((frames, states), np.bool_)
    arrived_by = np.empty((frames, len(opening)), np.int32)
    previous, current = np.full(states, IMPOSSIBLE), np.full(states, IMPOSSIBLE)
    junctions = opening.copy()
    strays = np.empty(len(sources), np.float32)
    for frame in range(frames):
        for chain in range(len(sources)):
            strays[chain] = lateness * max(earliest[chain] - frame, frame - latest[chain], 0)
            previous[slots[chain]] = junctions[sources[chain]] - strays[chain]
        heard, moved, arrivals = scores[frame], advanced[frame], arrived_by[frame]
        for state in range(states - 1):
            entering, staying = previous[state] + leave[state], previous[state + 1] + stay[state + 1]
            moved[state + 1] = entering > staying
            current[state + 1] = max(entering, staying)
        for state in range(states):
            current[state] += max(heard[columns[0, state]], heard[columns[1, state]])

        junctions[:] = IMPOSSIBLE
        arrivals[:] = 0
        for chain in range(len(sources)):
            last = slots[chain + 1] - 1
            score = current[last] + leave[last] - strays[chain]
            if score > junctions[targets[chain]]:
                junctions[targets[chain]], arrivals[targets[chain]] = score, chain
        skipping, skipped_from = float(IMPOSSIBLE), 0
        for junction in range(len(junctions)):
            score, chain = junctions[junction], arrivals[junction]
            if skipping > score:
                junctions[junction], arrivals[junction] = skipping, skipped_from
            skipping -= next_skip
            if score - first_skip > skipping:
                skipping, skipped_from = score - first_skip, chain
        previous, current = current, previous

    path = np.empty(frames, np.intp)
    junction, frame = int(np.argmax(junctions + closing)), frames - 1
    while frame >= 0:
        chain = arrived_by[frame, junction]
        state = slots[chain + 1] - 1
        while state > slots[chain] and frame >= 0:
            path[frame] = state
            state -= advanced[frame, state]
            frame -= 1
        junction = sources[chain]
    return path
