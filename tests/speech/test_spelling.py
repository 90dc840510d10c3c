"""Letters of any script to broad sounds."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausula.records.words import Word
from clausula.speech.align.broad_sounds import SOUNDS
from clausula.speech.align.cue_times import lanes
from clausula.speech.align.spelling import _tables, sounds_of
from clausula.speech.align.tokens import tokens_of


@pytest.mark.parametrize(
    ("language", "word", "sounds"),
    [
        ("und", "Ngap̃aak,", "ŋapak"),
        ("de", "Schönheit", "ʃənhait"),
        ("de", "Zwiebel", "tsvibəl"),
        ("es", "hijo", "iχo"),
        ("es", "¿Quién?", "kien"),
        ("fr", "beaucoup", "boku"),
        ("fr", "chantaient", "ʃaAte"),
        ("fr", "petites", "petit"),
        ("pl", "szczęście", "ʃʧenʃʧe"),
        ("it", "cielo", "ʧelo"),
        ("nl", "goed", "χud"),
        ("tr", "çocuğu", "ʧoʤu"),
        ("ru", "хорошо", "χoroʃo"),
        ("el", "ευχαριστώ", "evχaristo"),
        ("hi", "नमस्ते", "namaste"),
        ("hi", "भारत", "barat"),
        ("ta", "தமிழ்", "tamil"),
        ("ar", "مرحبا", "mArAhAba"),
        ("he", "שלום", "ʃAlum"),
        ("ko", "서울", "soul"),
        ("ja", "しょ", "ʃo"),
        ("ja", "山", "CVCV"),
        ("zh", "学", "ʃüe"),
        ("zh", "是", "ʃə"),
        ("th", "ไม่", "mai"),
        ("de", "7", "CV"),
    ],
)
def test_how_words_sound(language, word, sounds):
    assert sounds in map("".join, sounds_of(word, language))


def test_a_word_may_also_be_read_without_its_languages_rules():
    assert list(map("".join, sounds_of("taus", "fr"))) == ["to", "taus"]


@pytest.mark.parametrize("text", ["", "—", "。", "♪", "🙂", "[Musik]", "<unk>", "9" * 5000])
def test_marks_and_notes_have_no_sound(text):
    assert sounds_of(text, "de") == ()


@given(st.text(max_size=12), st.sampled_from(sorted(_tables())))
def test_any_word_with_letters_has_sounds_that_the_model_knows(text, language):
    readings = sounds_of(f"x{text}", language)
    assert readings
    assert all(sounds and set(sounds) <= set(SOUNDS) for sounds in readings)


@pytest.mark.parametrize(
    ("texts", "owners"),
    [
        (["我用iPhone，在2024年"], [(0,)] * 6),
        (["き", "ょ", "う", "。"], [(0, 1), (2,)]),
        (["ไ", "ม", "่", "ดี"], [(0, 1, 2), (3,)]),
        (["[音楽]", "好"], [(1,)]),
    ],
)
def test_unspaced_text_is_sought_by_the_syllable(texts, owners):
    words = list(map(Word, texts))
    assert [token.words for token in tokens_of(words, ["zh"] * len(words), lanes(words)[0])] == owners
