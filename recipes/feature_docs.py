"""Rewrite the tables of docs/features.md from the registry of features. Run it from the repository's root.

python -m recipes.feature_docs
"""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from statistics import mode

from clausula.cues.feature import Feature
from clausula.cues.gesture import EFFORT_WINDOW
from clausula.cues.registry import FEATURES
from clausula.cues.table import FAMILIES
from clausula.formats.files import write_text

PAGE = Path("docs/features.md")
MARKER = "<!-- From here on, `python -m recipes.feature_docs` writes this page. -->\n"


def contour_patterns(name: str, reference: str) -> dict[str, str]:
    return {
        f"{name}_{{word,200ms,500ms,next}}_{{min,max,mean,first,last}}": (
            f"That statistic of the {name} in the word or window, against {reference}."
        ),
        f"{name}_{{word,200ms,500ms}}_range": f"Highest less lowest {name} in the word or window.",
        f"{name}_{{word,200ms,500ms}}_{{max_to_max,max_to_min,min_to_max,min_to_min,mean_to_mean}}": (
            "The first statistic before the gap, less the second after it."
        ),
        f"{name}_{{last,next}}_slope": "Slope of the word's last fitted piece, or of the next word's first.",
        f"{name}_{{last,next}}_slope_sign": "Whether that piece falls or rises.",
        f"{name}_{{word,200ms,500ms}}_trend_{{before,after}}": "Slope of one line through that side of the gap.",
    }


# Features that differ only in a regular way share a row. Any other feature has a row with its own definition.
PATTERNS = {
    **contour_patterns("pitch", "the speaker's baseline"),
    "pitch_word_{min,max,mean,first,last}_hz": "That statistic of the pitch in the word.",
    "pitch_{word,200ms,500ms}_{min,max,mean,last}_above": "That statistic of the pitch, less the speaker's baseline.",
    **contour_patterns("energy", "the speaker's mean and deviation"),
    "gesture_{start,end}_{before,after}_{1,2,3}": (
        "The word is the first, second or third before or after a gesture's start or end."
    ),
    "gesture_{start,end}_across": "The word is spoken across a gesture's start or end.",
    "hand_effort_{min,max,mean}_{before,after}": (
        f"The effort in the {EFFORT_WINDOW} s up to the word's end, or from the next word's start."
    ),
}


def expanded(pattern: str) -> list[str]:
    """The names that a pattern stands for, as a shell expands braces."""
    return ["".join(parts) for parts in product(*(part.split(",") for part in re.split("[{}]", pattern)))]


def rows(features: Iterable[Feature]) -> Iterator[str]:
    pattern_of = {name: pattern for pattern in PATTERNS for name in expanded(pattern)}
    for pattern in dict.fromkeys(pattern_of.get(feature.name, feature.name) for feature in features):
        members = [FEATURES[name] for name in expanded(pattern)]
        (unit,) = {member.unit for member in members}
        definition = PATTERNS.get(pattern, members[0].definition)
        source = mode(member.paper_name.partition(": ")[0] for member in members)
        yield f"| `{pattern}` | {unit} | {definition} | {source} |"


def with_current_tables(page: str) -> str:
    lines = [page.partition(MARKER)[0] + MARKER]
    for name, family in FAMILIES.items():
        lines += [f"## Family `{name}`" + " (needs audio)" * ("audio" in family.needs), ""]
        lines += ["| Feature | Unit | Definition | Paper and section |", "|---|---|---|---|"]
        lines += [*rows(family.features), ""]
    lines += ["## Shriberg's names", "", "| In the paper | Here |", "|---|---|"]
    labels = {name: feature.paper_name.partition(": ")[2] for name, feature in FEATURES.items()}
    lines += [f"| `{label}` | `{name}` |" for name, label in labels.items() if "_" in label]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    write_text(PAGE, with_current_tables(PAGE.read_text(encoding="utf-8")))
