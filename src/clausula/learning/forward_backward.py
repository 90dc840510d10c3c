"""The posterior probability of a hidden boundary at each gap."""

import numpy as np

from clausula.runtime.arrays import Flags, Floats
from clausula.runtime.kernels import kernel

# No path is made quite impossible, so that the rescaled sums below never reach zero.
_LEAST_SCORE = -50.0


def boundary_posteriors(scores: Floats, is_last: Flags) -> Floats:
    """P(boundary) after each word, summed over all paths through a lattice, as `NGramModel.lattice` lays one out.

    `scores` has shape (words, states, 2) and holds logarithms. A stream ends with a boundary, where `is_last` is set.
    """
    posteriors: Floats = _forward_backward(np.ascontiguousarray(scores), is_last)
    return posteriors


@kernel()
def _forward_backward(scores: Floats, is_last: Flags) -> Floats:
    count, states, _ = scores.shape
    arcs = np.zeros_like(scores)
    forward = np.zeros((count + 1, states))
    forward[0, 1] = 1
    for word in range(count):
        first_event = 1 if is_last[word] else 0
        best = -np.inf
        for state in range(states):
            for event in range(first_event, 2):
                if forward[word, state] > 0:
                    best = max(best, scores[word, state, event])
        total = 0.0
        for state in range(states):
            for event in range(first_event, 2):
                if forward[word, state] > 0:
                    arcs[word, state, event] = np.exp(max(scores[word, state, event] - best, _LEAST_SCORE))
                    mass = forward[word, state] * arcs[word, state, event]
                    forward[word + 1, 1 if is_last[word] else (2 * state + event) & (states - 1)] += mass
                    total += mass
        for state in range(states):
            forward[word + 1, state] /= total

    posteriors = np.empty(count)
    backward, earlier = np.ones(states), np.empty(states)
    for word in range(count - 1, -1, -1):
        if is_last[word]:
            backward[:] = 1
        total = at_boundary = 0.0
        for state in range(states):
            onward = arcs[word, state, 0] * backward[(2 * state) & (states - 1)]
            ending = arcs[word, state, 1] * backward[(2 * state + 1) & (states - 1)]
            earlier[state] = onward + ending
            total += forward[word, state] * earlier[state]
            at_boundary += forward[word, state] * ending
        posteriors[word] = at_boundary / total
        for state in range(states):
            backward[state] = earlier[state] / total
    return posteriors
