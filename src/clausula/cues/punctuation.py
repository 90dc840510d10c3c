"""A recogniser's own marks and capitals, as evidence."""

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.runtime.arrays import Floats
from clausula.text.lapses import find_lapses
from clausula.text.marks import has_comma, spelling

STRENGTHS = {"incomplete": 2.0, "statement": 3.0, "question": 4.0}
_NEARBY = 60

FEATURES = (
    Feature("mark", "0 to 4", "The word's own mark: none, a comma, or one of the sentence ends in STRENGTHS."),
    Feature("mark_before", "0 to 4", "`mark` of the speaker's previous word."),
    Feature("mark_after", "0 to 4", "`mark` of the speaker's next word."),
    Feature("next_capital", "0 or 1", "Whether the speaker's next word has a capital, and is not the word I."),
    Feature("words_since_stop", "words", "The speaker's words since the last mark that ends a sentence."),
    Feature("words_until_stop", "words", "The speaker's words until the next such mark."),
    Feature("stops_nearby", "0 to 1", f"The share of words with such a mark, among {_NEARBY} on either side."),
    Feature("commas_nearby", "0 to 1", "The share of those words with a comma."),
)


def mark_cues(evidence: Evidence) -> dict[str, Floats]:
    """NaN where the recogniser has stopped ending its sentences, since there the lack of a mark says nothing."""
    words = evidence.recording.words
    endings = zip(evidence.marks, words, strict=True)
    mark = np.array([STRENGTHS[ending] if ending else float(has_comma(word.text)) for ending, word in endings])
    stems = (spelling(word.text).stem for word in words)
    capital = np.array([stem[:1].isupper() and stem.replace("’", "'").partition("'")[0] != "I" for stem in stems])
    timeline = evidence.given
    since, until, stops, commas = np.full((4, len(mark)), np.nan)
    lacks_ends = find_lapses(words, (mark > 1).tolist(), by_author=False).lacks_ends
    is_lapse = (lacks_ends & (mark <= 1)) | (not mark.any())
    for stream in timeline.streams:
        own = mark[stream]
        since[stream], until[stream] = _distances(own > 1)
        stops[stream], commas[stream] = _share_nearby(own > 1), _share_nearby(own == 1)
    cues = {
        "mark": mark,
        "mark_before": timeline.preceding(mark),
        "mark_after": timeline.following(mark),
        "next_capital": timeline.following(capital.astype(np.float64)),
        "words_since_stop": since,
        "words_until_stop": until,
        "stops_nearby": stops,
        "commas_nearby": commas,
    }
    return {name: np.where(is_lapse, np.nan, column) for name, column in cues.items()}


def _distances(flags: np.ndarray) -> tuple[Floats, Floats]:
    """Words back to the last flag before each word, and on to the next after it, or to the edges."""
    places, flagged = np.arange(len(flags)), np.flatnonzero(flags)
    edges = np.concatenate([[-1], flagged, [len(flags) - 1]]).astype(np.float64)
    return places - edges[np.searchsorted(flagged, places)], edges[
        np.searchsorted(flagged, places, "right") + 1
    ] - places


def _share_nearby(flags: np.ndarray) -> Floats:
    places, totals = np.arange(len(flags)), np.append(0, np.cumsum(flags))
    low, high = np.maximum(places - _NEARBY, 0), np.minimum(places + _NEARBY, len(flags))
    return np.asarray((totals[high] - totals[low]) / (high - low))
