"""The neural tagger: each speaker's words with their timing and turn cues, in overlapping windows."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clausula.cues.context import Excerpt, word_context
from clausula.cues.pieces import PIECES_PER_WORD, word_pieces
from clausula.detectors.storage import SHIPPED
from clausula.records.timeline import Timeline
from clausula.runtime.arrays import Floats, Indices
from clausula.runtime.cores import usable_cores
from clausula.runtime.progress import report

MARGIN = 14
"""Words at either edge of a window that serve as context only."""


class Tagger:
    def __init__(self, path: Path) -> None:
        # onnxruntime reports usage to its makers unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Windows run side by side, which scales better than threads inside one.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        metadata = self._session.get_modelmeta().custom_metadata_map
        description = json.loads(metadata["tagger"])
        self._tokenizer = Tokenizer.from_str(metadata["tokenizer"])
        self._unknown: int = description["unknown_piece"]
        self._window: int = description["window"]
        self.classes: dict[str, list[str]] = description["heads"]

    def tag(self, forms: list[str], timeline: Timeline, *, read_words: bool = True) -> dict[str, Floats]:
        """For each head, a row a word of the probabilities of its `classes`.

        Outside an Excerpt's focus, a row says only that the first class is likely.
        """
        cues = word_context(timeline, [len(form) for form in forms])
        sizes = [len(classes) for classes in self.classes.values()]
        probabilities = np.empty((len(forms), sum(sizes)))
        streams, read = timeline.streams, np.arange(len(forms))
        if isinstance(timeline, Excerpt):
            streams, read = (timeline.focus,), timeline.focus
            probabilities[:] = [share for size in sizes for share in (0.9, *[0.1 / (size - 1)] * (size - 1))]
        pieces = np.empty((len(forms), PIECES_PER_WORD), dtype=np.int32)
        texts = [forms[position] if read_words else "" for position in read.tolist()]
        pieces[read] = word_pieces(texts, self._tokenizer, self._unknown)

        def run(window: tuple[Indices, slice]) -> None:
            rows, kept = window
            output: NDArray[np.float32] = self._session.run(None, {"pieces": pieces[rows], "cues": cues[rows]})[0]
            probabilities[rows[kept]] = output[kept]

        windows = [window for stream in streams for window in overlapping_windows(stream, self._window)]
        if len(windows) == 1:
            run(windows[0])
        else:
            pool = ThreadPoolExecutor(usable_cores())
            try:
                for done, _ in enumerate(pool.map(run, windows), 1):
                    report("reading the words", done / len(windows))
            finally:
                pool.shutdown(cancel_futures=True)
        return dict(zip(self.classes, np.split(probabilities, np.cumsum(sizes)[:-1], axis=1), strict=True))


def overlapping_windows(stream: Indices, size: int) -> list[tuple[Indices, slice]]:
    """The fewest evenly spaced windows that keep every word a margin from their inner edges, and each one's share."""
    if len(stream) <= size:
        return [(stream, slice(None))]
    count = -(-(len(stream) - 2 * MARGIN) // (size - 2 * MARGIN))
    starts = [(len(stream) - size) * number // (count - 1) for number in range(count)]
    seams = [0, *((starts[number] + starts[number + 1] + size) // 2 for number in range(count - 1)), len(stream)]
    return [
        (stream[start : start + size], slice(seams[number] - start, seams[number + 1] - start))
        for number, start in enumerate(starts)
    ]


@cache
def shipped_tagger() -> Tagger:
    return Tagger(SHIPPED / "tagger.onnx")
