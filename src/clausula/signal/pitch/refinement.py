"""A closer measurement of the period in voiced frames.

The short windows and evenly weighted bands that decide well between candidates place each one only roughly.
"""

import math

import numpy as np

from clausula.records.audio import FRAME_STEP
from clausula.runtime.arrays import Samples
from clausula.runtime.kernels import kernel
from clausula.signal.pitch.bands import SILENT_POWER, band_pass

BAND_TOP = 0.2  # cycles a sample; a parabola fits the peaks of higher harmonics badly
WINDOW_SECONDS = 0.016
LARGEST_CORRECTION = 0.1


def refine(hz: Samples, samples: Samples, hop: int, floor: float) -> Samples:
    """Move each voiced frame of `hz` to the nearest peak of a longer correlation, if there is one close by."""
    rate = hop / FRAME_STEP
    window = round(WINDOW_SECONDS * rate)
    margin = window + math.ceil(rate / floor)
    band = band_pass(samples, floor / rate, BAND_TOP, rows=1, margin=margin)[0]
    periods = np.float32(rate) / hz
    _climb_to_peaks(band, margin - window // 2, hop, window, periods)
    return np.float32(rate) / periods


@kernel(nogil=True, error_model="numpy")
def _climb_to_peaks(band: Samples, first_start: int, hop: int, window: int, periods: Samples) -> None:
    for frame in range(len(periods)):
        if math.isnan(periods[frame]):
            continue
        lag = int(periods[frame] + 0.5)
        start = first_start + frame * hop - lag // 2
        before = _correlation(band, start, lag - 1, window)
        here = _correlation(band, start, lag, window)
        after = _correlation(band, start, lag + 1, window)
        while abs(lag - periods[frame]) <= LARGEST_CORRECTION * periods[frame]:
            if after > here:
                lag += 1
                before, here, after = here, after, _correlation(band, start, lag + 1, window)
            elif before >= here:
                lag -= 1
                before, here, after = _correlation(band, start, lag - 1, window), before, here
            else:
                periods[frame] = lag + 0.5 * (after - before) / (2 * here - before - after)
                break


@kernel(nogil=True, error_model="numpy", fastmath=True)
def _correlation(band: Samples, start: int, lag: int, window: int) -> float:
    early, late = band[start:], band[start + lag :]
    cross = early_power = late_power = np.float32(0)
    for i in range(window):
        cross += early[i] * late[i]
        early_power += early[i] * early[i]
        late_power += late[i] * late[i]
    return float(cross) / math.sqrt((early_power + SILENT_POWER) * (late_power + SILENT_POWER))
