"""Writing the simplest table: a row a word."""

import csv
import io

from clausula.formats.tables.spreadsheet import guarded
from clausula.records.recording import Recording


def write(recording: Recording) -> str:
    """`score` says how well an aligned word fits the sound, from 0 to 1. What is unknown is left empty."""
    output = io.StringIO()
    table = csv.writer(output, lineterminator="\n")
    table.writerow(("speaker", "start", "end", "word", "score"))
    for word in recording.words:
        score = None if word.score is None else round(word.score, 3)
        table.writerow((guarded(word.speaker or ""), word.start, word.end, guarded(word.text), score))
    return output.getvalue()
