"""For audio without words: the lengths of the stretches of speech that stand in for them, and of the breaks between."""

from collections.abc import Mapping

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.cues.pause import pause_after
from clausula.runtime.arrays import Floats

BUILT_FROM = ("break_length",)
_WITH_NEIGHBOURS = ("stretch_pause", "stretch_duration", "break_length")
FEATURES = (
    Feature("stretch_pause", "s", "Time until the channel's next stretch."),
    Feature("stretch_duration", "s", "Duration of the stretch."),
    *(
        Feature(f"{side}_{name}", "s", f"`{name}` of the {side} stretch.")
        for name in _WITH_NEIGHBOURS
        for side in ("previous", "next")
    ),
)


def compute(evidence: Evidence, given: Mapping[str, Floats]) -> dict[str, Floats]:
    timeline = evidence.given
    columns = {**given, "stretch_pause": pause_after(timeline), "stretch_duration": timeline.end - timeline.start}
    for name in _WITH_NEIGHBOURS:
        columns[f"previous_{name}"] = timeline.preceding(columns[name])
        columns[f"next_{name}"] = timeline.following(columns[name])
    return columns
