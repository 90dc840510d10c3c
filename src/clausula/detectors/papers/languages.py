"""Which of a recording's words a trained model can read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.runtime.arrays import Flags
from clausula.text.language import commonest

_LEAST_SHARE = 0.01
"""A language with less of the training words than this is not learnt."""
_COMMON_WORDS = 100
_FAMILIAR_ENOUGH = 0.5


@dataclass(frozen=True)
class KnownLanguages:
    """The `codes` of a model's training words, or None for any language.

    A small language is often left unnamed, or taken for one neighbour in one file and another in the next. So a model
    also keeps its `common_words` and their `common_share` of all its words, and recognises its language by those.
    """

    codes: tuple[str, ...] | None = None
    common_words: tuple[str, ...] = ()
    common_share: float = 0.0

    @classmethod
    def of(cls, examples: Sequence[Evidence]) -> "KnownLanguages":
        counts = Counter(form for example in examples for form in example.forms)
        common = {form: count for form, count in counts.most_common(_COMMON_WORDS) if count > 1}
        codes = commonest([code for example in examples for code in example.languages], _LEAST_SHARE)
        return cls(codes, tuple(common), sum(common.values()) / counts.total())

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "KnownLanguages":
        """The inverse of `dataclasses.asdict`."""
        codes, words, share = stored["codes"], tuple(stored["common_words"]), stored["common_share"]
        if not (0 <= share <= 1 and all(isinstance(text, str) for text in (*(codes or ()), *words))):
            raise ValueError("the languages are malformed")
        return cls(None if codes is None else tuple(codes), words, share)

    def readable(self, evidence: Evidence) -> Flags:
        """For each word, whether it is in one of these languages.

        Words under another code count too if `common_words` are at least half as frequent among them as in training.
        """
        if self.codes is None:
            return np.ones(len(evidence.forms), dtype=bool)
        languages, codes = evidence.languages, set(self.codes)
        if self.common_words and not codes.issuperset(languages):
            common, totals = set(self.common_words), Counter(languages)
            familiar = Counter(code for code, form in zip(languages, evidence.forms, strict=True) if form in common)
            least = _FAMILIAR_ENOUGH * self.common_share
            codes.update(code for code, count in familiar.items() if count >= least * totals[code])
        return np.array([code in codes for code in languages], dtype=bool)
