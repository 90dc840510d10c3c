"""The band-pass filter that the pitch tracker's stages share."""

import math

import numpy as np

from clausula.runtime.arrays import Floats, Samples
from clausula.runtime.kernels import kernel

SILENT_POWER = 1e-10  # against full scale; below it lies only the resampler's rounding


def band_pass(samples: Samples, low: float, high: float, *, rows: int, margin: int) -> Samples:
    """Keep `low` to `high` cycles a sample, laid out in columns of `rows` samples between `margin` empty columns.

    Column `margin + i` is centred on sample `i * rows`.
    """
    columns = np.zeros((rows, -(-len(samples) // rows) + 2 * margin), np.float32)
    _filter_into_columns(samples, _sections(low, high), margin * rows + rows // 2, columns)
    return columns


def _sections(low: float, high: float) -> Floats:
    """A Butterworth high-pass and low-pass as rows (b0, b1, b2, a1, a2), for edges in cycles a sample."""
    k = np.tan(np.pi * np.array([[low], [high]]))
    numerators = np.array([[1, -2, 1], k[1] ** 2 * [1, 2, 1]])
    sections: Floats = np.hstack([numerators, 2 * (k**2 - 1), 1 - math.sqrt(2) * k + k**2])
    sections /= 1 + math.sqrt(2) * k + k**2
    return sections


@kernel(nogil=True, error_model="numpy")
def _filter_into_columns(samples: Samples, band: Floats, position: int, columns: Samples) -> None:
    """Filter the samples and lay them down the columns, from `position` samples in."""
    hop = columns.shape[0]
    row, column = position % hop, position // hop
    x1 = x2 = float(samples[0])  # as if the first sample had always been there, so an offset makes no click
    y1 = y2 = z1 = z2 = 0.0
    for i in range(len(samples)):
        x = samples[i]
        # The tiny constant stops digital silence from decaying into denormal numbers, which are slow.
        y = 1e-15 + band[0, 0] * x + band[0, 1] * x1 + band[0, 2] * x2 - band[0, 4] * y2 - band[0, 3] * y1
        z = band[1, 0] * y + band[1, 1] * y1 + band[1, 2] * y2 - band[1, 4] * z2 - band[1, 3] * z1
        x1, x2, y1, y2, z1, z2 = x, x1, y, y1, z, z1
        columns[row, column] = z
        row += 1
        if row == hop:
            row, column = 0, column + 1
