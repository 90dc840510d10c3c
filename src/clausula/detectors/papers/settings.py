"""The settings of the papers' methods, read from `Training.options`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from clausula.learning.ngrams import HIGHEST_ORDER
from clausula.records.errors import ClausulaError

# The feature sets of Chen's Table 6, and all of them together, by the posteriors that each one bins.
BINNED = {
    "both": ("current", "next"),
    "current": ("current",),
    "halves": ("words", "prosody"),
    "none": (),
    "all": ("current", "next", "words", "prosody"),
}
_YES_OR_NO = {"yes": 1, "true": 1, "on": 1, "no": 0, "false": 0, "off": 0}


def _number(default: float, low: float, high: float) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Weights:
    """What a hidden-event model can change without learning anew. Equation 1's lambda is 1 - `gesture_share`."""

    lmw: float = _number(1.0, 0, 100)
    mapw: float = _number(1.0, 0, 100)
    gesture_share: float = _number(0.1, 0, 1)
    audio_weight: float = _number(1.0, 0, 100)


@dataclass(frozen=True)
class HmmSettings(Weights):
    order: int = _number(4, 2, HIGHEST_ORDER)
    cutoff: int = _number(2, 1, 1000)
    arpa: str = ""
    trees: int = _number(350, 1, 10_000)
    depth: int = _number(8, 1, 30)
    leaf_cost: float = _number(8.0, 0, 1e6)
    fallbacks: bool = _number(True, 0, 1)


@dataclass(frozen=True)
class MaxEntSettings(HmmSettings):
    hmm: str = ""
    folds: int = _number(5, 2, 100)
    variance: float = _number(1.0, 1e-6, 1e6)
    posteriors: str = field(default="both", metadata={"choices": tuple(BINNED)})


@dataclass(frozen=True)
class BoostSettings:
    """With `rounds` at 0, the size of the training data decides."""

    rounds: int = _number(0, 0, 100_000)
    rate: float = _number(1.0, 0.001, 1)
    cutoff: int = _number(2, 1, 1000)
    fallbacks: bool = _number(True, 0, 1)


SETTINGS: Mapping[str, Weights | BoostSettings] = {
    "hmm": HmmSettings(),
    "maxent": MaxEntSettings(),
    "boost": BoostSettings(),
}
AnySettings = TypeVar("AnySettings", bound=Weights | BoostSettings)


def with_options(settings: AnySettings, options: Mapping[str, Any], owner: str) -> AnySettings:
    """The settings with these changed. Numbers may come as text."""
    known = {entry.name: entry for entry in fields(settings)}
    changes: dict[str, Any] = {}
    for name, value in options.items():
        if name not in known:
            raise ClausulaError(f"{owner} has no setting {name!r}; its settings are {', '.join(known)}")
        limits, kind = known[name].metadata, type(known[name].default)
        if "range" in limits:
            changes[name] = _number_within(name, value, kind, *limits["range"])
        elif value in limits.get("choices", (value,)):
            changes[name] = str(value)
        else:
            raise ClausulaError(f"{name} must be one of {', '.join(limits['choices'])}, not {value!r}")
    return replace(settings, **changes)


def _number_within(name: str, value: Any, kind: type, low: float, high: float) -> Any:
    try:
        number = float(_YES_OR_NO.get(str(value).lower(), value) if kind is bool else value)
    except (OverflowError, ValueError):
        number = float("nan")
    if low <= number <= high and kind(number) == number:
        return kind(number)
    span = f"number from {low:g} to {high:g}"
    wanted = "yes or no" if kind is bool else f"a whole {span}" if kind is int else f"a {span}"
    raise ClausulaError(f"{name} must be {wanted}, not {value!r}")
