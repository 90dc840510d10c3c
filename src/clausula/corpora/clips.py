"""Short recordings with audio: the openings of AMI meetings, and narratives from Multi-CAST (Haig and Schnell)."""

import re
from pathlib import Path

from clausula.corpora.labels import MARK_TYPES, closed_by_marks, in_spoken_order, tsv_rows
from clausula.formats.audio import AudioFile
from clausula.records.recording import Recording
from clausula.records.words import Word, spread_over

_LANGUAGE_CODES = {"arta": "atz", "matukar": "mjk", "nafsan": "erk"}
_NOTE = re.compile(r"\[.*?\]")


def read_ami_clip(folder: Path, clip: str) -> Recording:
    streams: dict[str, list[Word]] = {}
    for row in tsv_rows(folder / f"{clip}.words.tsv"):
        words, token = streams.setdefault(row["speaker"], []), row["token"]
        if row["is_punct"] == "0":
            words.append(Word(token.replace("_", ""), float(row["start"]), float(row["end"]), row["speaker"]))
        elif words:
            words[-1] = words[-1]._replace(text=words[-1].text + token, closes=MARK_TYPES.get(token, words[-1].closes))
    spoken = in_spoken_order([word for words in streams.values() for word in words])
    return Recording(spoken, clip, AudioFile(folder / f"{clip}.opus"), "en", "sentences")


def narratives(folder: Path) -> list[str]:
    return sorted(f"{path.parent.name}-{path.stem}" for path in folder.glob("*/*.mp3"))


def read_multicast(folder: Path, name: str) -> Recording:
    """Only utterances are timed, so a sentence that ends inside one has no time. Notes in brackets are left out."""
    language, _, story = name.partition("-")
    words = [
        word
        for row in tsv_rows(folder / language / "units.tsv")
        if row["file"] == f"{story}.mp3"
        for word in spread_over(_NOTE.sub("", row["text"]), float(row["start_s"]), float(row["end_s"]), row["speaker"])
    ]
    audio = AudioFile(folder / language / f"{story}.mp3")
    return Recording(tuple(closed_by_marks(words)), name, audio, _LANGUAGE_CODES.get(language), "sentences")
