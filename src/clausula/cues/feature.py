"""The declaration of one feature."""

from typing import Literal, NamedTuple

Source = Literal["words", "times", "speakers", "audio", "gestures", "phones", "hands", "marks"]
"""A part of the input that features are measured from."""

TEXT = "text"
"""The unit of a feature whose values are strings."""


class Feature(NamedTuple):
    """`paper_name` is what a paper calls it, if any does. `also_needs` adds to what its whole family needs."""

    name: str
    unit: str
    definition: str
    paper_name: str = ""
    also_needs: tuple[Source, ...] = ()


def needing(source: Source, *features: Feature) -> tuple[Feature, ...]:
    """These features, each with one more need."""
    return tuple(feature._replace(also_needs=(*feature.also_needs, source)) for feature in features)
