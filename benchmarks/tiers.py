"""Words a second through the TextGrid and ELAN readers and writers, at two sizes.

python -m benchmarks.tiers
"""

import time
from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import fromstring

from clausula.formats.document import Document
from clausula.formats.reading import read_document
from clausula.records.recording import Recording, Segmentation
from clausula.records.units import Unit
from clausula.records.words import UNIT_TYPES, Word
from clausula.segmenting.outputs import render

SENTENCE = "so we could try to clean them up".split()  # noqa: SIM905
SECONDS_A_WORD = 0.3


def meeting(word_count: int) -> Segmentation:
    """Four people who take turns of three sentences."""
    units = []
    for number in range(word_count // len(SENTENCE)):
        speaker, first = "ABCD"[number // 3 % 4], number * len(SENTENCE)
        starts = [round(SECONDS_A_WORD * index, 2) for index in range(first, first + len(SENTENCE))]
        words = tuple(
            Word(text, start, round(start + 0.25, 2), speaker) for text, start in zip(SENTENCE, starts, strict=True)
        )
        display = ("So", *(f" {text}" for text in SENTENCE[1:-1]), " up.")
        figures = (*[0.01] * 3, number * 7 % 45 / 100, *[0.01] * 3, 0.9)
        units.append(Unit(speaker, words[0].start, words[-1].end, UNIT_TYPES[number % 4], 0.9, words, display, figures))
    return Segmentation(Recording(tuple(word for unit in units for word in unit.words)), tuple(units))


def cpu_seconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    for word_count in (20_000, 200_000):
        result = meeting(word_count)
        for format in ("textgrid", "elan"):
            document = Document(render([result], format))
            again = Segmentation(read_document(document).recordings[0], result.units)
            actions = {
                "read": partial(read_document, document),
                "write": partial(render, [result], format),
                "add to own tiers": partial(render, [again], format),
            }
            if format == "elan":
                actions["XML parser alone"] = partial(fromstring, document.text)
            rates = (f"{name} {word_count / cpu_seconds(action):,.0f}" for name, action in actions.items())
            print(f"{word_count:,} words, {format}: {'; '.join(rates)}")


if __name__ == "__main__":
    main()
