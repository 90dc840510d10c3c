"""Which language the words are in."""

import json

import pytest

import clausula
from clausula.records.errors import ClausulaError
from clausula.text.language import commonest, language_code, language_name, word_languages

ENGLISH = "we took the early train to the coast because the weather was going to turn and nobody wanted to stay at home"
GERMAN = "wir haben den frühen zug an die küste genommen weil das wetter schlechter werden sollte und keiner blieb"
FRENCH = "nous avons pris le premier train pour la côte parce que le temps allait changer et personne ne voulait rester"


def languages(text, label=None):
    forms = text.split()
    return word_languages(forms, [range(len(forms))], label)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("wczoraj poszedłem do sklepu i kupiłem chleb a potem wróciłem", "pl"),
        ("dün akşam eve geldim ve yemek yaptım sonra da uyudum", "tr"),
        ("kemarin saya pergi ke toko lalu membeli roti dan susu", "id"),
        ("bonjour comment allez vous", "fr"),
        ("сегодня очень хорошая погода", "ru"),
        ("אתמול הלכתי לחנות וקניתי לחם", "he"),
        ("我 们 今 天 去 了 商 店", "zh"),
        ("き の う は 雨 で し た", "ja"),
        ("play some jazz", "en"),
        ("ok", "en"),
        ("42", "en"),
        ("zorblat quux", "en"),
        ("rio de janeiro was lovely", "en"),
        ("it is done\x00 \ud800 \ufffe now", "en"),
    ],
)
def test_a_few_words_show_their_language(text, code):
    assert set(languages(text)) == {code}


def test_plain_evidence_overrules_a_label_and_a_word_or_two_do_not():
    assert set(languages(FRENCH, "en")) == {"fr"}
    assert set(languages("ja ja ok", "de-DE")) == {"de"}
    assert set(languages("ja ja ok", "Dutch")) == {"nl"}


def test_the_label_of_a_language_that_cannot_be_detected_stands():
    assert set(languages(FRENCH, "erk")) == {"erk"}


def test_a_change_of_language_is_followed():
    found = languages(f"{ENGLISH} {ENGLISH} {GERMAN} {GERMAN} {ENGLISH}")
    english, german = len(ENGLISH.split()), len(GERMAN.split())
    truth = ["en"] * 2 * english + ["de"] * 2 * german + ["en"] * english
    assert sum(map(str.__ne__, found, truth)) <= 6
    assert commonest(found) == ("en", "de")


def test_a_borrowed_phrase_is_no_change_of_language():
    assert set(languages(f"{ENGLISH} c'est la vie mon ami {ENGLISH}")) == {"en"}


def test_each_speaker_has_a_language():
    text = f"A: {ENGLISH}\nB: {FRENCH}\nA: {ENGLISH}"
    assert "of English and French" in clausula.segment(text=text).summary()


def test_a_given_language_always_wins():
    assert clausula.segment(text=FRENCH, language="en-GB").languages == ("en",)
    mislabelled = clausula.segment({"language": "en", "text": FRENCH})
    assert mislabelled.languages == ("fr",)
    assert json.loads(mislabelled.render("json"))["language"] == "fr"


def test_languages_are_given_by_code_or_name():
    assert [language_code(given) for given in ("pt_BR", "French", "deu", "auto")] == ["pt", "fr", "de", None]
    assert [language_name(code) for code in ("he", "no", "zh", "erk")] == ["Hebrew", "Norwegian", "Chinese", "erk"]
    with pytest.raises(ClausulaError, match="not a language code"):
        language_code("eglish")
