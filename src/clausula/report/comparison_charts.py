"""Where the lines, ticks and legends of the comparison page's charts go, in SVG coordinates."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clausula.cues.gesture import EDGES, OFFSETS, edge_name
from clausula.evaluation.comparison import Figure, Profile
from clausula.evaluation.distributions import CLASSES, NON_BOUNDARY
from clausula.evaluation.gesture_ratio import ALL_WORDS
from clausula.runtime.arrays import Floats

LEFT, RIGHT, TOP, BOTTOM = 48, 470, 10, 230
COLOURS = 8
_TIME_TICKS = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 100, 300, 1000)


class Line(NamedTuple):
    label: str
    points: str
    colour: int
    is_dashed: bool


class Tick(NamedTuple):
    place: float
    label: str


class Chart(NamedTuple):
    title: str
    caption: str
    x_label: str
    y_label: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    lines: list[Line]


class _Axis(NamedTuple):
    low: float
    high: float
    first: float
    last: float

    def place(self, values: Floats | Sequence[float]) -> list[float]:
        return list(np.interp(values, (self.low, self.high), (self.first, self.last)).round(1).tolist())

    def ticks(self) -> list[Tick]:
        """Round numbers, about five of them."""
        rough = (self.high - self.low) / 6
        power = 10 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        values = [count * step for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        return self.labelled(values, [f"{value:g}" for value in values])

    def labelled(self, values: Sequence[float], labels: Sequence[str]) -> list[Tick]:
        ticks = zip(values, self.place(values), labels, strict=True)
        return [Tick(place, label) for value, place, label in ticks if self.low <= value <= self.high]


def density_chart(figure: Figure, corpora: Sequence[str]) -> Chart:
    """A corpus has the same colour in every chart by class, and a type in every chart by type."""
    across = _Axis(figure.edges[0], figure.edges[-1], LEFT, RIGHT)
    up = _upright(max(curve.density.max() for curve in figure.curves))
    lines = [
        Line(
            f"{curve.group if figure.corpus else f'{curve.source}: {curve.group}'} ({curve.size:,})",
            _points(across.place(figure.centres), up.place(curve.density)),
            (CLASSES.index(curve.group) if figure.corpus else corpora.index(curve.source)) % COLOURS,
            curve.group == NON_BOUNDARY,
        )
        for curve in figure.curves
    ]
    feature = figure.feature
    title = f"{feature.name} by type in {figure.corpus}" if figure.corpus else f"{feature.name} by class"
    title += "" if figure.condition == "all" else f", {figure.condition}"
    caption = feature.definition + (f" Compare Shriberg's {figure.paper}." if figure.paper else "")
    if not figure.is_logarithmic:
        return Chart(title, caption, feature.unit, "density", across.ticks(), up.ticks(), lines)
    ticks = across.labelled([math.log10(tick) for tick in _TIME_TICKS], [f"{tick:g}" for tick in _TIME_TICKS])
    return Chart(title, caption, "seconds, where above zero", "density", ticks, up.ticks(), lines)


def gesture_chart(profile: Profile) -> Chart:
    offsets = list(OFFSETS)
    names = {f"gesture {edge}": [edge_name(edge, offset) for offset in offsets] for edge in EDGES}
    series = {
        label: np.array([profile.gestures[name].percent for name in own], dtype=np.float64)
        for label, own in (names | {"all words": [ALL_WORDS] * len(offsets)}).items()
    }
    across = _Axis(offsets[0] - 0.3, offsets[-1] + 0.3, LEFT, RIGHT)
    up = _upright(np.nanmax(list(series.values())))
    lines = [
        Line(label, _points(across.place(offsets), up.place(values)), colour, label not in names)
        for colour, (label, values) in enumerate(series.items())
    ]
    ticks = across.labelled(offsets, [f"{offset:+}" if offset else "0" for offset in offsets])
    caption = "Word 0 is spoken across the gesture's start or end."
    return Chart(f"Boundaries around gestures in {profile.name}", caption, "word", "per cent", ticks, up.ticks(), lines)


def _upright(peak: float) -> _Axis:
    return _Axis(0, 1.05 * peak or 1, BOTTOM, TOP)


def _points(across: list[float], up: list[float]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in zip(across, up, strict=True) if not math.isnan(y))
