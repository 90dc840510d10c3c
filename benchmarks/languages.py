"""The default model in each language, with the language not given: python -m benchmarks.languages CORPORA."""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np

import clausula
from clausula.cli.display import table
from clausula.corpora.catalogue import CORPORA
from clausula.evaluation.scores import Tally, tally
from clausula.pipeline.trials import corpus_trials, detector_named
from clausula.records.words import Word
from clausula.segmenting.steps import Settings
from clausula.text.marks import has_comma, plain, spelling
from clausula.text.scripts import is_unspaced
from clausula.text.writing import lower
from recipes.multilingual.texts import WORDS_COUNTED, read_texts

GENRES = ("talks", "records", "conversation")
HELD_OUT_WORDS = 6000


def f1(counts: Counter) -> float | None:
    return 200 * counts["both"] / (counts["found"] + counts["true"]) if counts["true"] else None


def compared(found: set, true: set) -> Counter:
    return Counter(both=len(found & true), found=len(found), true=len(true))


def as_users_have_it(texts: Sequence[str]) -> list[str]:
    """Chinese and Japanese come with no spaces, which would show where their words end."""
    groups = groupby(texts, lambda text: is_unspaced(text[0]))
    return [text for unspaced, group in groups for text in (["".join(group)] if unspaced else group)]


def end_counts(words: Sequence[Word]) -> Counter:
    """Ends are compared by their offset in characters."""
    offsets = list(accumulate(len(word.text) for word in words))
    true = {offset for offset, word in zip(offsets, words, strict=True) if word.closes} | {offsets[-1]}
    units = clausula.segment(as_users_have_it([word.text for word in words])).units
    return compared(set(accumulate(sum(len(word.text) for word in unit.words) for unit in units)), true)


def genre_rows(corpora: Path, split: str, genre: str) -> list[dict]:
    counts: dict[str, Counter] = {}
    for recording in CORPORA[genre].read(corpora, split):
        counts.setdefault(recording.name.partition(".")[0], Counter()).update(end_counts(recording.words))
    rows = [{"genre": genre, "set": name, "ends": own["true"], "f1": f1(own)} for name, own in counts.items()]
    others = [row["f1"] for row in rows if not row["set"].startswith("en-")]
    return [*rows, {"genre": genre, "set": "mean without English", "f1": float(np.mean(others))}]


def timed_rows(corpora: Path, split: str, corpus: str) -> list[dict]:
    trials = [replace(each, given=replace(each.given, language=None)) for each in corpus_trials(corpus, corpora, split)]
    rows = []
    for model in ("default", "pause"):
        detector = detector_named(model, partial(corpus_trials, corpus, corpora, "dev"))
        total = sum((tally(trial.run(Settings(detector))) for trial in trials), Tally())
        rows.append({"genre": "timed", "set": f"{corpus}, {detector.name}", "f1": total.figures()["f1"]})
    return rows


def writing_counts(words: Sequence[Word], language: str) -> dict[str, Counter]:
    """Ends, question marks, commas, and capitals away from where either side opens a sentence, from bare words."""
    bare = [plain(lower(word.text, language)) or word.text for word in words]
    units = clausula.segment(
        [word._replace(text=text, closes=None) for word, text in zip(words, bare, strict=True)]
    ).units
    # Units come in the order in which they begin, and each speaker's words in their own order.
    order = sorted(range(len(words)), key=lambda position: words[position].speaker or "")
    reference = [words[position] for position in order]
    written = [
        Word(shown.strip(), closes=unit.type if place == len(unit.words) else None)
        for unit in sorted(units, key=lambda unit: unit.speaker or "")
        for place, shown in enumerate(unit.display, 1)
    ]
    openings = {place + 1 for side in (written, reference) for place, word in enumerate(side) if word.closes} | {0}
    tests = {
        "ends": lambda place, word: word.closes,
        "questions": lambda place, word: word.closes == "question",
        "commas": lambda place, word: not word.closes and has_comma(word.text),
        "capitals": lambda place, word: place not in openings and spelling(word.text).stem[:1].isupper(),
    }
    assert len(written) == len(reference)
    return {
        name: compared(
            *({place for place, word in enumerate(side) if test(place, word)} for side in (written, reference))
        )
        for name, test in tests.items()
    }


def writing_row(name: str, language: str, documents: Iterable[Sequence[Word]]) -> dict:
    """A mark with fewer than 20 uses gets no score."""
    totals: dict[str, Counter] = {}
    for words in documents:
        for mark, counts in writing_counts(words, language).items():
            totals.setdefault(mark, Counter()).update(counts)
    return {"text": name} | {mark: f1(counts) if counts["true"] >= 20 else None for mark, counts in totals.items()}


def writing_rows(corpora: Path) -> list[dict]:
    """English test splits, and the last passages of each language's largest text, which training never reaches."""
    rows = [
        writing_row(f"en {corpus}", "en", (recording.words for recording in CORPORA[corpus].read(corpora, "test")))
        for corpus in ("earnings22", "interviews")
    ]
    for language, texts in groupby(read_texts(corpora), lambda text: text.language):
        text = max((text for text in texts if text.name != "eltec"), key=lambda text: text.size)
        if text.size > WORDS_COUNTED + 2 * HELD_OUT_WORDS:
            passages = text.passages[-len(text.passages) * HELD_OUT_WORDS // text.size :]
            documents = ([word for line in passage for word in text.words(line)] for passage in passages)
            rows.append(writing_row(f"{language} {text.name}", language, filter(None, documents)))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    rows = [row for genre in GENRES for row in genre_rows(options.corpora, options.split, genre)]
    for corpus in ("polish-conversation", "rhapsodie"):
        rows += timed_rows(options.corpora, options.split, corpus)
    print(table(rows), flush=True)
    if options.split == "test":
        print(table(writing_rows(options.corpora)), end="")


if __name__ == "__main__":
    main()
