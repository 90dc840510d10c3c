"""The likely periods of each frame: peaks of the normalised cross-correlation, in two frequency bands."""

import math
from dataclasses import dataclass

import numpy as np

from clausula.records.audio import FRAME_STEP
from clausula.runtime.arrays import Floats, Samples
from clausula.runtime.kernels import kernel
from clausula.signal.pitch.bands import SILENT_POWER, band_pass

CANDIDATES = 5
WEAKEST_PEAK = 0.2
# Each band is normalised by itself, so neither rumble nor a strong first formant can decide alone.
# The lower holds the fundamental; the upper, the harmonics that a telephone line leaves.
LOWER_BAND_OVER_FLOOR = 1.5
LOWER_BAND_TOP = 0.07  # cycles a sample
UPPER_BAND_CENTRE = 0.18  # cycles a sample
# A window of one frame follows onsets best, but the longer the period, the more it needs of the frames beside it.
NEIGHBOUR_WEIGHT_PER_SECOND = 13.0
# Every multiple of the period correlates as well as the period itself.
COST_PER_OCTAVE_DOWN = 0.04

_RANGE_SLACK = 1.01  # a pitch at the very floor or ceiling is measured on either side of it
_TILE_FRAMES = 512  # few enough for a tile's samples to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each frame's best pitches, in arrays of shape (frames, CANDIDATES), and its level in the lower band."""

    octaves: Samples  # log2 of Hz
    merit: Samples  # about 1 for a perfect repeat; minus infinity in unused places
    decibels: Floats


def find_candidates(samples: Samples, hop: int, floor: float, ceiling: float) -> Candidates:
    """Analyse samples of full scale 1 that come `hop` to a frame. Frame i is centred on sample `i * hop`."""
    rate = hop / FRAME_STEP
    frames = -(-len(samples) // hop)
    first_lag, last_lag = int(rate / ceiling) - 1, math.ceil(rate / floor) + 1
    neighbour_weights = np.minimum(1, NEIGHBOUR_WEIGHT_PER_SECOND * np.arange(first_lag, last_lag + 1) / rate)
    margin = last_lag // (2 * hop) + 3

    # One column a frame: the inner loops then run along time, which is long enough to vectorise well.
    lower = band_pass(samples, LOWER_BAND_OVER_FLOOR * floor / rate, LOWER_BAND_TOP, rows=hop, margin=margin)
    upper = band_pass(samples, UPPER_BAND_CENTRE, UPPER_BAND_CENTRE, rows=hop, margin=margin)
    lower_energies, upper_energies = _energies(lower), _energies(upper)

    octaves = np.zeros((frames, CANDIDATES), np.float32)
    merit = np.full((frames, CANDIDATES), -np.inf, np.float32)
    for first in range(0, frames, _TILE_FRAMES):
        count = min(_TILE_FRAMES, frames - first)
        correlation = np.zeros((len(neighbour_weights), count), np.float32)
        cross = np.empty(count + 2, np.float32)
        for band, energies in (lower, lower_energies), (upper, upper_energies):
            _add_correlation(band, energies, margin + first, first_lag, neighbour_weights, cross, correlation)
        _keep_best_peaks(correlation, first_lag, rate, floor, ceiling, octaves[first:], merit[first:])

    power = lower_energies[0, margin:-margin].astype(np.float64) / hop
    return Candidates(octaves, merit, 10 * np.log10(power + SILENT_POWER))


def _energies(columns: Samples) -> Samples:
    """For each sample, the energy of the frame's worth of samples that it begins."""
    energies = np.zeros_like(columns)
    _add_energies(columns, np.zeros((2, columns.shape[1] - 1), np.float32), energies)
    return energies


@kernel(nogil=True, error_model="numpy")
def _add_energies(columns: Samples, sums: Samples, energies: Samples) -> None:
    # The tail of one column plus the head of the next. A sliding sum would subtract, and lose quiet after loud.
    hop = columns.shape[0]
    tail, head = sums[0], sums[1]
    for row in range(hop):
        for i in range(len(tail)):
            tail[i] += columns[hop - 1 - row, i] ** 2
            energies[hop - 1 - row, i] += tail[i]
        for i in range(len(head)):
            energies[row, i] += head[i]
            head[i] += columns[row, i + 1] ** 2


@kernel(nogil=True, error_model="numpy")
def _add_correlation(
    columns: Samples,
    energies: Samples,
    first_column: int,
    first_lag: int,
    neighbour_weights: Floats,
    cross: Samples,
    correlation: Samples,
) -> None:
    """Add one band's half to `correlation`, of shape (lags, frames). `cross` is working space, two frames longer."""
    hop = columns.shape[0]
    silence = np.float32(SILENT_POWER * hop)
    for index in range(correlation.shape[0]):
        # Half the lag back and half forward, so that every lag measures the same instant.
        lag = first_lag + index
        back = (first_column - 1) * hop - lag // 2
        for i in range(len(cross)):
            cross[i] = 0.0
        for row in range(hop):
            early, late = _every_frame(columns, back + row), _every_frame(columns, back + row + lag)
            for i in range(len(cross)):
                cross[i] += early[i] * late[i]
        early, late = _every_frame(energies, back), _every_frame(energies, back + lag)
        side, total = np.float32(neighbour_weights[index]), correlation[index]
        for i in range(len(total)):
            product = cross[i + 1] + side * (cross[i] + cross[i + 2])
            early_energy = silence + early[i + 1] + side * (early[i] + early[i + 2])
            late_energy = silence + late[i + 1] + side * (late[i] + late[i + 2])
            total[i] += np.float32(0.5) * product / math.sqrt(early_energy * late_energy)


@kernel(inline="always")
def _every_frame(columns: Samples, position: int) -> Samples:
    """The value at `position` samples in, and those a whole number of frames later."""
    return columns[position % columns.shape[0], position // columns.shape[0] :]


@kernel(nogil=True, error_model="numpy")
def _keep_best_peaks(
    correlation: Samples, first_lag: int, rate: float, floor: float, ceiling: float, octaves: Samples, merit: Samples
) -> None:
    """Place each peak between lags by a parabola, and sort it into its frame's row of candidates."""
    top = math.log2(ceiling)
    for frame in range(correlation.shape[1]):
        for index in range(1, correlation.shape[0] - 1):
            here = correlation[index, frame]
            rise, fall = here - correlation[index - 1, frame], here - correlation[index + 1, frame]
            if not (here > WEAKEST_PEAK) & (rise > 0) & (fall >= 0):
                continue
            shift = 0.5 * (rise - fall) / (rise + fall)
            hz = rate / (first_lag + index + shift)
            if not floor / _RANGE_SLACK <= hz <= ceiling * _RANGE_SLACK:
                continue
            octave = math.log2(hz)
            value = here + 0.25 * (rise - fall) * shift - COST_PER_OCTAVE_DOWN * (top - octave)
            for place in range(CANDIDATES):
                if value > merit[frame, place]:
                    value, merit[frame, place] = merit[frame, place], value
                    octave, octaves[frame, place] = octaves[frame, place], octave
