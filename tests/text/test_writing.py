"""Each language's own marks, capitals and spaces, with a detector that is told the answers."""

from dataclasses import dataclass

import numpy as np
import pytest

import clausula
from clausula.detectors.protocol import Prediction
from clausula.pipeline.model import Model
from clausula.records.words import UNIT_TYPES, Word
from clausula.text.marks import marked_ending
from clausula.text.scripts import characters


@dataclass
class Told:
    """Ends a statement or a question, or sets a comma or a capital, at the words that it is given."""

    stops: str = ""
    questions: str = ""
    commas: str = ""
    capitals: str = ""
    name = "told"
    kinds = ("sentences",)
    languages = None

    def predict(self, evidence, kind, *, weigh_marks=False):
        stop, question, comma, capital = (
            np.isin(evidence.forms, listed.split())
            for listed in (self.stops, self.questions, self.commas, self.capitals)
        )
        types = np.eye(len(UNIT_TYPES))[question.astype(int)]
        return Prediction(1.0 * (stop | question), 0.5, ("words",), types, 1.0 * comma, np.eye(3)[capital.astype(int)])


def told(**answers):
    return Model(Told(**answers))


def written(text, language=None, **answers):
    return [unit.text for unit in clausula.segment(text=text, language=language, model=told(**answers)).units]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "bueno vale vienes mañana", ["Bueno, vale.", "¿Vienes mañana?"]),
        ("fr", "bon d'accord tu viens", ["Bon, d'accord.", "Tu viens ?"]),
        ("tr", "iyi tamam işin bitti", ["İyi, tamam.", "İşin bitti?"]),
        ("nl", "ja goed ijs gekocht", ["Ja, goed.", "IJs gekocht?"]),
        ("el", "ναι εντάξει θα έρθεις", ["Ναι, εντάξει.", "Θα έρθεις;"]),
        ("ar", "نعم حسنا هل ستأتي", ["نعم، حسنا.", "هل ستأتي؟"]),
        ("ur", "جی اچھا کیا آؤگے", ["جی، اچھا۔", "کیا آؤگے؟"]),
        ("hi", "हाँ अच्छा तुम आओगे", ["हाँ, अच्छा।", "तुम आओगे?"]),
        ("hi", "haan accha tum aaoge", ["Haan, accha.", "Tum aaoge?"]),
        ("mr", "हो बरं तू येशील", ["हो, बरं.", "तू येशील?"]),
        ("zh", "对 好的 你 来吗", ["对，好的。", "你来吗？"]),
        ("ja", "はい そう 君 来る", ["はい、そう。", "君来る？"]),
        ("th", "ครับ ได้ คุณ มาไหม", ["ครับได้", "คุณมาไหม"]),
    ],
)
def test_each_language_has_its_own_marks(language, text, expected):
    first, second, _, last = words = text.split()
    result = clausula.segment(words, language=language, model=told(stops=second, questions=last, commas=first))
    assert [unit.text for unit in result.units] == expected


def test_german_nouns_gain_capitals():
    assert written("die straße ist nass", "de", capitals="straße") == ["Die Straße ist nass."]


def test_turkish_in_capitals_keeps_its_two_kinds_of_i():
    assert written("IŞIK İYİ YANIYOR", "tr") == ["Işık iyi yanıyor."]


def test_french_marks_keep_their_spaces():
    assert written("Il a dit : oui ! Tu viens ?", "fr") == ["Il a dit : oui !", "Tu viens ?"]


def test_an_overruled_question_loses_both_its_marks():
    result = clausula.segment(text="¿Que vino? ayer por la tarde.", language="es", model=told(), punctuation="ignore")
    assert [unit.text for unit in result.units] == ["Que vino ayer por la tarde."]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Der 3. Senat tagt am 2. Juni in Ulm. | Er hat ca. 4 Mio. Akten, z. B. Briefe. | Ich sah mich. | Gut."),
        ("de", "Wir kommen am 3. | Das geht."),
        ("en", "Go to No. 4 and see fig. 2 on p. 9 first. | It weighs 3 lbs. or more. | No. | Then stop."),
        ("es", "Vino el Sr. Ruiz. | Yo no. | Está bien. | Vamos."),
        ("pl", "Mieszka przy ul. Krótkiej od 1990 r. | Nie wiem co. | Dobrze."),
        ("ru", "Он живёт на ул. Мира с 1990 г. и работает тут. | Да."),
        ("sv", "Det sa hon. | Vi går sen. | Bra."),
        ("el", "Θα έρθει ο κ. Νίκου; | Ναι."),
    ],
)
def test_ordinals_and_abbreviations_end_nothing(language, text):
    assert written(text.replace(" |", ""), language) == text.split(" | ")


def test_a_greek_semicolon_asks():
    assert (marked_ending("πού;", "Εδώ", "el"), marked_ending("there;", "He")) == ("question", None)


def test_unspaced_text_is_cut_inside_a_run_and_loses_nothing():
    result = clausula.segment(text="我们用iPad画了300张图你看过吗", model=told(stops="图", questions="吗"))
    assert [unit.text for unit in result.units] == ["我们用iPad画了300张图。", "你看过吗？"]
    assert [word.text for unit in result.units for word in unit.words] == ["我们用iPad画了300张图", "你看过吗"]


def test_a_run_in_which_nothing_ends_comes_out_as_it_came():
    words = [Word("ありがとうございました"), Word("また明日会いましょう")]
    (unit,) = clausula.segment(words, model=told()).units
    assert unit.words == tuple(words)
    assert len(unit.probabilities) == 2


def test_spaces_between_phrases_stay():
    assert written("それは知らなかった 本当に驚いた", "ja") == ["それは知らなかった 本当に驚いた。"]


def test_spaced_thai_ends_only_at_its_spaces():
    first, second = "พรุ่งนี้เราจะไปทะเลกันนะ", "คุณอยากไปด้วยกันไหมครับ"
    assert written(f"{first} {second}", stops="ไป นะ") == [first, second]


def test_characters_keep_their_vowels_and_marks():
    assert characters("เราไม่กิน") == ["เรา", "ไม่", "กิ", "น"]
    assert characters("「今日は、ちょっとPC2台」") == ["「今", "日", "は、", "ちょ", "っ", "と", "PC2", "台」"]
