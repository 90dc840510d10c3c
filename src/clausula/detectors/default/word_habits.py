"""What a recording itself shows about words that the tagger cannot read."""

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.detectors.default.tagger import shipped_tagger
from clausula.learning.odds import logit, sigmoid
from clausula.records.words import UNIT_KINDS
from clausula.runtime.arrays import Floats, Indices

# Chosen on English dev splits with the words hidden.
OWN_WEIGHT, NEXT_WEIGHT = 0.8, 1.1
_USES_IN_DOUBT = 2


def tagged(evidence: Evidence) -> dict[str, Floats]:
    """The tagger's heads. In another language they go by timing, which then shows what words end and open units."""
    heads = shipped_tagger().tag(evidence.forms, evidence.timeline, read_words=(evidence.language == "en"))
    if evidence.language == "en":
        return heads
    numbers: dict[str, int] = {}
    words = np.array([numbers.setdefault(form, len(numbers)) for form in evidence.forms])
    following = evidence.given.following(words.astype(np.float64))
    inner = np.flatnonzero(~np.isnan(following))
    for kind in UNIT_KINDS if len(inner) else ():
        classes = heads[kind][inner]
        ends = np.maximum(classes[:, 1:].sum(axis=1), 1e-9)
        habit = OWN_WEIGHT * _habit(words[inner], ends) + NEXT_WEIGHT * _habit(following[inner].astype(np.intp), ends)
        revised = sigmoid(logit(ends) + habit)
        heads[kind][inner] = np.column_stack([1 - revised, classes[:, 1:] * (revised / ends)[:, None]])
    return heads


def _habit(words: Indices, ends: Floats) -> Floats:
    """The log of how much likelier than usual an end is at each word's other uses."""
    usual = ends.mean()
    elsewhere, uses = np.bincount(words, ends)[words] - ends, np.bincount(words)[words] - 1
    return np.asarray(np.log((np.maximum(elsewhere, 0) / usual + _USES_IN_DOUBT) / (uses + _USES_IN_DOUBT)))
