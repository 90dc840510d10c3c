"""The best path through the frames' pitch candidates, with "unvoiced" as one more choice in each frame."""

import numpy as np
from numpy.typing import NDArray

from clausula.runtime.arrays import Floats, Samples
from clausula.runtime.kernels import kernel
from clausula.signal.pitch.candidates import Candidates

VOICING_SWITCH_COST = 0.5
JUMP_COST_PER_OCTAVE = 0.95
FREE_JUMP_OCTAVES = 0.15


def best_path(candidates: Candidates, unvoiced_merit: Floats) -> Samples:
    """The pitch in Hz, NaN where unvoiced, that has the most merit less the costs of its changes."""
    frames, choices = candidates.merit.shape
    came_from = np.empty((frames, choices + 1), np.int8)
    path = np.empty(frames, np.float32)
    _viterbi(candidates.octaves, candidates.merit, unvoiced_merit, np.zeros((2, choices + 1)), came_from, path)
    return np.exp2(path)


@kernel(nogil=True, error_model="numpy")
def _viterbi(
    octaves: Samples, merit: Samples, unvoiced_merit: Floats, scores: Floats, came_from: NDArray[np.int8], path: Samples
) -> None:
    """Fill `path` with octaves. `scores`, two rows of zeros, and `came_from` are working space."""
    unvoiced = merit.shape[1]
    before, now = scores[0], scores[1]
    for frame in range(len(path)):
        for state in range(unvoiced + 1):
            best, origin = -np.inf, unvoiced
            for previous in range(unvoiced + 1):
                if state == unvoiced or previous == unvoiced:
                    cost = VOICING_SWITCH_COST * (state != previous)
                else:
                    jump = abs(octaves[frame, state] - octaves[max(frame - 1, 0), previous])
                    cost = JUMP_COST_PER_OCTAVE * max(0.0, jump - FREE_JUMP_OCTAVES)
                if before[previous] - cost > best:
                    best, origin = before[previous] - cost, previous
            now[state] = best + (unvoiced_merit[frame] if state == unvoiced else merit[frame, state])
            came_from[frame, state] = origin
        before, now = now, before

    state = unvoiced
    for last in range(unvoiced):
        if before[last] > before[state]:
            state = last
    for frame in range(len(path) - 1, -1, -1):
        path[frame] = np.nan if state == unvoiced else octaves[frame, state]
        state = came_from[frame, state]
