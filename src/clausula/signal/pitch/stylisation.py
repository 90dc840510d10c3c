"""Contours as straight pieces, and their statistics over spans of time (Shriberg et al., section 2.3.1)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausula.records.audio import FRAME_STEP
from clausula.runtime.arrays import Flags, Floats, Indices
from clausula.runtime.kernels import kernel
from clausula.signal.activity import runs
from clausula.signal.sound import Channel

MEDIAN_FRAMES = 5
SHORTEST_RUN = 3
SHORTEST_PIECE, LONGEST_PIECE = 5, 100
PITCH_TOLERANCE = 0.04  # in log Hz, about two thirds of a semitone
ENERGY_TOLERANCE = 3.0
# Speech activity is smoothed, so the frames at its edges hold silence too.
_BLURRED_FRAMES = 2


class Summary(NamedTuple):
    """A contour over each of some spans; NaN where it has no value. Slopes are per second.

    `first_slope` and `last_slope` are those of the fitted pieces at the ends, and `slope` is that of one line through
    the whole span. `first_time` and `last_time` say when the first and last values occur.
    """

    min: Floats
    max: Floats
    mean: Floats
    first: Floats
    last: Floats
    first_slope: Floats
    last_slope: Floats
    slope: Floats
    first_time: Floats
    last_time: Floats


@dataclass(frozen=True, eq=False)
class Contour:
    """The fitted value and the slope per second at each frame from time 0, NaN where there is none."""

    values: Floats
    slopes: Floats

    def frames(self, times: Floats) -> Indices:
        """The nearest frames, or one past the last; frame 0 for an unknown time."""
        return np.clip(np.nan_to_num(times) / FRAME_STEP + 0.5, 0, len(self.values)).astype(np.intp)

    def summary(self, start: Floats, end: Floats) -> Summary:
        """Statistics from each start up to each end, over one frame at least."""
        first = self.frames(start)
        stop = np.clip(self.frames(end), first + 1, len(self.values))
        return Summary(*_summarise(self.values, self.slopes, first, np.where(np.isnan(start + end), 0, stop)))


def pitch_contour(channel: Channel) -> Contour:
    """The natural logarithm of the pitch in Hz, where there is a voice."""
    return stylise(np.log(channel.pitch.values, dtype=np.float64), PITCH_TOLERANCE)


def energy_contour(channel: Channel) -> Contour:
    """The level in dB, where there is speech."""
    levels = channel.energy.values.astype(np.float64)
    levels[~speech_frames(channel, _BLURRED_FRAMES)] = np.nan
    return stylise(levels, ENERGY_TOLERANCE)


def speech_frames(channel: Channel, margin: int = 0) -> Flags:
    """Which frames lie in the channel's stretches of speech, at least `margin` frames from their edges."""
    onsets, offsets = (np.rint(edges / FRAME_STEP).astype(np.intp) for edges in channel.speech)
    is_speech = np.zeros(len(channel.energy.values), dtype=bool)
    for onset, offset in zip(onsets.tolist(), offsets.tolist(), strict=True):
        is_speech[onset + margin : offset + 1 - margin] = True
    return is_speech


def stylise(values: Floats, tolerance: float) -> Contour:
    """Median-filter each run of known values, and fit it with straight pieces by least squares.

    The fit is the best one in which a further piece costs as much as an error of `tolerance` over the shortest piece.
    Runs under SHORTEST_RUN frames are dropped.
    """
    fitted, slopes = np.full((2, len(values)), np.nan)
    starts, ends = runs(~np.isnan(values))
    lasting = ends - starts >= SHORTEST_RUN
    penalty = SHORTEST_PIECE * tolerance**2
    _stylise_runs(np.ascontiguousarray(values, np.float64), starts[lasting], ends[lasting], penalty, fitted, slopes)
    slopes /= FRAME_STEP
    return Contour(fitted, slopes)


@kernel(nogil=True)
def _stylise_runs(
    values: Floats, starts: Indices, ends: Indices, penalty: float, fitted: Floats, slopes: Floats
) -> None:
    for run in range(len(starts)):
        smooth = _median_filtered(values[starts[run] : ends[run]])
        origin = _best_origins(smooth, penalty)
        stop = len(smooth)
        while stop:
            first = origin[stop]
            middle, total, moment, spread = (first + stop - 1) / 2, 0.0, 0.0, 0.0
            for frame in range(first, stop):
                total += smooth[frame]
                moment += (smooth[frame] - smooth[first]) * (frame - middle)
                spread += (frame - middle) ** 2
            # A line through a step overshoots it, so the fit is held within the values that it stands for.
            low, high = smooth[first:stop].min(), smooth[first:stop].max()
            for frame in range(first, stop):
                line = total / (stop - first) + moment / spread * (frame - middle)
                fitted[starts[run] + frame] = min(max(line, low), high)
                slopes[starts[run] + frame] = moment / spread
            stop = first


@kernel(nogil=True)
def _median_filtered(run: Floats) -> Floats:
    """The window narrows towards the ends of the run, so that a straight line stays as it is."""
    smooth, window = np.empty(len(run)), np.empty(MEDIAN_FRAMES)
    for frame in range(len(run)):
        reach = min(MEDIAN_FRAMES // 2, frame, len(run) - 1 - frame)
        for count in range(2 * reach + 1):
            value, place = run[frame - reach + count], count
            while place and window[place - 1] > value:
                window[place] = window[place - 1]
                place -= 1
            window[place] = value
        smooth[frame] = window[reach]
    if len(run) > 3:
        # Tukey's end-point rule: an end is the median of itself, its neighbour and where the neighbours lead.
        for end, near, far in ((0, 1, 2), (-1, -2, -3)):
            low, high = smooth[near], 3 * smooth[near] - 2 * smooth[far]
            smooth[end] = min(max(smooth[end], min(low, high)), max(low, high))
    return smooth


@kernel(nogil=True)
def _best_origins(run: Floats, penalty: float) -> Indices:
    """For each length of the run's beginning, where the last piece of its best fit starts."""
    cost, origin = np.full(len(run) + 1, np.inf), np.zeros(len(run) + 1, np.intp)
    cost[0] = 0.0
    for stop in range(SHORTEST_PIECE, len(run) + 1):
        total = squares = moment = 0.0
        for size in range(1, min(stop, LONGEST_PIECE) + 1):
            value = run[stop - size] - run[stop - 1]
            total, squares, moment = total + value, squares + value * value, moment + value * (size - 1)
            if size >= SHORTEST_PIECE:
                trend = moment - total * (size - 1) / 2
                error = squares - (total * total + 12 * trend * trend / (size * size - 1)) / size
                if cost[stop - size] + error + penalty < cost[stop]:
                    cost[stop], origin[stop] = cost[stop - size] + error + penalty, stop - size
    return origin


@kernel(nogil=True)
def _summarise(values: Floats, slopes: Floats, firsts: Indices, stops: Indices) -> Floats:
    table = np.full((10, len(firsts)), np.nan)
    for span in range(len(firsts)):
        low, high, first, last = np.inf, -np.inf, -1, -1
        count = total = places = squares = moment = 0.0
        for frame in range(firsts[span], stops[span]):
            value = values[frame]
            if not np.isnan(value):
                first, last = frame if first < 0 else first, frame
                low, high, place = min(low, value), max(high, value), float(frame - first)
                count, total, moment = count + 1, total + value, moment + value * place
                places, squares = places + place, squares + place * place
        if count:
            spread = (squares - places * places / count) * FRAME_STEP
            slope = (moment - total * places / count) / spread if count > 1 else slopes[first]
            table[:5, span] = low, high, total / count, values[first], values[last]
            table[5:, span] = slopes[first], slopes[last], slope, first * FRAME_STEP, last * FRAME_STEP
    return table
