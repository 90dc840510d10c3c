"""How much the voice differs across given moments, with no model of any speaker."""

import numpy as np

from clausula.records.audio import FRAME_STEP
from clausula.runtime.arrays import Floats, Indices
from clausula.signal.sound import Channel
from clausula.signal.timbre import FRAMES_PER_SPECTRUM

REACHES = (5, 15, 40)
"""How many voiced spectra on either side are compared. A last comparison takes the two phrases that meet."""
MEASURES = (
    *(f"{name}_{reach}" for reach in (*REACHES, "phrase") for name in ("voice_shift", "timbre_shift")),
    "voices_apart",
)
_PHRASE_BREAK = 45
_CHUNK = 12
_SECTION = 6000
_AXES = 2


def voice_changes(channel: Channel, times: Floats) -> Floats:
    """A row for each time and a column for each of MEASURES.

    Sounds change from syllable to syllable and voices only from turn to turn, so the directions in which timbre and
    pitch vary most slowly are those that tell the speakers apart. `voice_shift` is the step along them, in units of
    the usual step, and `voices_apart` says how slow they are: near 1 for a single voice. Long recordings are taken a
    few minutes at a time, since their voices come and go.
    """
    pitch = channel.pitch.values[::FRAMES_PER_SPECTRUM][: len(channel.timbre)]
    voiced = np.flatnonzero(~np.isnan(pitch))
    changes = np.full((len(times), len(MEASURES)), np.nan)
    if len(voiced) < 4 * _CHUNK:
        return changes
    places = np.searchsorted(voiced * FRAMES_PER_SPECTRUM * FRAME_STEP, times)
    order = np.argsort(places, kind="stable")
    edges = np.linspace(0, len(voiced), max(round(len(voiced) / _SECTION), 1) + 1).astype(np.intp)
    for number, rows in enumerate(np.split(order, np.searchsorted(places[order], edges[1:-1]))):
        first = max(edges[number] - max(REACHES), 0)
        frames = voiced[first : edges[number + 1] + max(REACHES)]
        spectra = channel.timbre[frames].astype(np.float64)
        level = spectra.mean(axis=1, keepdims=True)
        points = np.column_stack([spectra - level, level, 30 * np.log(pitch[frames])])
        changes[rows] = _section_changes(points - points.mean(axis=0), _sides(frames, places[rows] - first))
    return changes


def _sides(frames: Indices, places: Indices) -> list[tuple[Indices, Indices, Indices]]:
    """For each comparison, where the spectra before each place begin, the place, and where those after it end."""
    sides = [(np.maximum(places - reach, 0), places, np.minimum(places + reach, len(frames))) for reach in REACHES]
    edges = np.concatenate(
        [[0], np.flatnonzero(np.diff(frames) * FRAMES_PER_SPECTRUM > _PHRASE_BREAK) + 1, [len(frames)]]
    )
    opening, closing = np.searchsorted(edges, places) - 1, np.searchsorted(edges, places, side="right")
    return [*sides, (edges[np.maximum(opening, 0)], places, edges[np.minimum(closing, len(edges) - 1)])]


def _section_changes(points: Floats, sides: list[tuple[Indices, Indices, Indices]]) -> Floats:
    chunks = points[: len(points) // _CHUNK * _CHUNK].reshape(-1, _CHUNK, points.shape[1]).mean(axis=1)
    steps = np.diff(chunks, axis=0)
    # With few chunks the slow directions would be chance, so the estimate leans on the plain spread.
    usual = steps.T @ steps / (2 * len(steps))
    usual += np.eye(len(usual)) * (0.2 + np.trace(usual) / len(usual) * 8 / len(steps))
    whitening = np.linalg.inv(np.linalg.cholesky(usual)).T
    slowness, axes = np.linalg.eigh(np.cov(chunks @ whitening, rowvar=False))
    totals = np.cumsum(np.vstack([np.zeros(points.shape[1]), points @ whitening @ axes]), axis=0)
    columns = []
    for low, places, high in sides:
        counts = np.column_stack([places - low, high - places]).astype(np.float64)
        counts[counts == 0] = np.nan
        step = (totals[high] - totals[places]) / counts[:, 1:] - (totals[places] - totals[low]) / counts[:, :1]
        columns += [np.linalg.norm(step[:, -_AXES:], axis=1), np.linalg.norm(step, axis=1)]
    return np.column_stack([*columns, np.full(len(places), slowness[-1])])
