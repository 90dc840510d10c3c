"""The example conversation with its true times, and ways to spoil it."""

import csv
import re
from itertools import groupby
from pathlib import Path

import numpy as np

from clausula.formats.audio import AudioArray, AudioFile
from clausula.records.audio import SAMPLE_RATE
from clausula.records.words import Word, spread_over
from clausula.speech.align.pronunciation import pronunciations

EXAMPLES = Path(__file__).parents[1] / "examples"
AUDIO = AudioFile(EXAMPLES / "conversation.opus")
SAMPLES = np.concatenate([block.mean(axis=0) for block in AUDIO.blocks()])
SECONDS = len(SAMPLES) / SAMPLE_RATE
TRUTH = [
    Word(row["word"], float(row["start"]), float(row["end"]), row["speaker"])
    for row in csv.DictReader((EXAMPLES / "conversation.csv").read_text().splitlines())
]
TURNS = [list(turn) for _, turn in groupby(TRUTH, lambda word: word.speaker)]
UNSAID = spread_over(
    "Granite forms when molten rock cools slowly beneath mountains, leaving large crystals of quartz and feldspar, "
    "while basalt spreads across ocean floors in thin dark sheets.",
    None,
    None,
)


def untimed(words):
    return [Word(word.text, speaker=word.speaker) for word in words]


def cue(words, delay=0.0):
    text = " ".join(word.text for word in words)
    return spread_over(text, words[0].start + delay, words[-1].end + delay, words[0].speaker)


def sound(*parts):
    return AudioArray.of(np.concatenate(parts), SAMPLE_RATE)


def between(start, end):
    return SAMPLES[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]


def share_right(aligned, truth, delay=0.0):
    return np.mean(
        [
            word.start is not None and abs((word.start + word.end - true.start - true.end) / 2 - delay) <= 0.1
            for word, true in zip(aligned, truth, strict=True)
        ]
    )


_PHONES = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
_SCRIPTS = {
    "latin": "a a a o au ai e er ei i i o oi u u b ch d d f g h j k l m n ng p r s sh t t v w y z zh",
    "cyrillic": "а а а о ау ай э эр эй и и о ой у у б ч д д ф г х дж к л м н нг п р с ш т т в у й з ж",
    "hebrew": "- - - ו או אי - ר י - י ו וי ו ו ב טש ד ד פ ג ה דז ק ל מ נ נג פ ר ס ש ט ט ו ו י ז ז",
}
_KANA_ROWS = (
    "アイウエオ バビブベボ タチトテト ダヂドデド ハヒフヘホ ガギグゲゴ ハヒフヘホ ザジズゼゾ カキクケコ ラリルレロ "
    "マミムメモ ナニンネノ パピプペポ ラリルレロ サシスセソ タチトテト バビブベボ ワイウエオ ヤイユエヨ ザジズゼゾ"
)
_KANA = dict(zip(["", *"bcdfghjklmnprstvwyz"], _KANA_ROWS.split(), strict=True))


def respelled(words, script):
    """English words written by ear in another way: Hebrew leaves out most vowels, and kana add some."""
    letters = dict(zip(_PHONES.split(), _SCRIPTS.get(script, _SCRIPTS["latin"]).split(), strict=True))
    texts = [
        "".join(letters[phone] for phone in pronunciations(word.text)[0]).replace("-", "") or "א" for word in words
    ]
    if script == "kana":
        syllables = (re.findall("(?=.)([^aiueo]?)h?([aiueo]?)", text.replace("ng", "n")) for text in texts)
        texts = ["".join(_KANA[first]["aiueo".index(vowel or "u")] for first, vowel in each) for each in syllables]
    return [word._replace(text=text) for word, text in zip(words, texts, strict=True)]
