"""Rebuild the list of words by which English is told from other languages: python -m recipes.english_words CORPORA."""

import sys
from collections import Counter
from pathlib import Path

from clausula.corpora.catalogue import CORPORA
from clausula.text.language import ENGLISH_WORDS
from clausula.text.marks import plain

SOURCES = ("mrda", "ami-sentences", "earnings22", "earnings21", "speeches", "interviews")
FEWEST_RECORDINGS = 2


def main() -> None:
    recordings = (recording for name in SOURCES for recording in CORPORA[name].read(Path(sys.argv[1]), "train"))
    uses = Counter(form for recording in recordings for form in {plain(word.text) for word in recording.words})
    common = (form for form, count in uses.items() if count >= FEWEST_RECORDINGS and form.isascii() and form.isalpha())
    ENGLISH_WORDS.write_text("".join(f"{form}\n" for form in sorted(common) if len(form) > 2), "ascii")


if __name__ == "__main__":
    main()
