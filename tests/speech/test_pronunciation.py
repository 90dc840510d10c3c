"""Spellings to phones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausula.speech.align.acoustics import acoustic_model
from clausula.speech.align.pronunciation import pronunciations


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("39", "thirty nine"),
        ("3.5", "three point five"),
        (".5", "point five"),
        ("$20", "twenty dollars"),
        ("$1.50", "one dollar and fifty cents"),
        ("£0.99", "ninety nine cents"),
        ("1990s", "nineteen nineties"),
        ("’80s", "eighties"),
        ("2005", "two thousand and five"),
        ("1905", "nineteen oh five"),
        ("1,250,000", "one million two hundred fifty thousand"),
        ("100", "a hundred"),
        ("007", "oh oh seven"),
        ("10%.", "ten percent"),
        ("22nd", "twenty second"),
        ("20th", "twentieth"),
        ("3:05pm", "three oh five pm"),
        ("120/80", "one hundred twenty over eighty"),
        ("½", "a half"),
        ("20mg", "twenty milligrams"),
        ("COVID-19", "covid nineteen"),
        ("MRI", "em are eye"),
        ("U.S.", "u s"),
        ("OK,", "okay"),
        ("“Don’t!”", "don't"),
        ("Café", "cafe"),
        ("Dr.", "doctor"),
        ("R&D", "r and d"),
    ],
)
def test_written_forms_can_be_read_as_spoken(written, spoken):
    assert sum((pronunciations(word)[0] for word in spoken.split()), ()) in pronunciations(written)


@pytest.mark.parametrize(
    ("text", "phones"),
    [("Mm-hmm.", "M HH M"), ("ummm", "AH M"), ("th-", "TH"), ("Zorblat", "Z AO R B L AE T"), ("I'm", "AY M")],
)
def test_fillers_fragments_and_unknown_names(text, phones):
    assert tuple(phones.split()) in pronunciations(text)


@pytest.mark.parametrize("text", ["", "--", "...", "♪", "[Music]", "<unk>", "привет", "9" * 5000])
def test_what_is_not_english_speech_has_no_pronunciation(text):
    assert pronunciations(text) == ()


@settings(deadline=None, max_examples=300, database=None)
@given(st.text() | st.text("0123456789$.,:/'-%sthA", max_size=25))
def test_any_text_gives_only_phones_of_the_model(text):
    assert all(phones and set(phones) <= set(acoustic_model().phones) for phones in pronunciations(text))
