import unicodedata

import pytest

from clausula.formats.document import Document
from clausula.formats.reading import read_document
from clausula.formats.speakers import unify_speakers
from clausula.formats.tokens import with_pieces_joined
from clausula.records.recording import Recording
from clausula.records.words import Word


def words(content):
    document = Document(content) if isinstance(content, str) else Document.of_json(content)
    return read_document(document).recordings[0].words


def shown(content):
    """The words between bars, with a space before each that follows a real one."""
    return "|".join(" " * word.after_space + word.text for word in words(content))


def segment(text, pieces):
    items = [{"word": piece, "start": index / 4, "end": (index + 1) / 4} for index, piece in enumerate(pieces)]
    return {"segments": [{"text": text, "words": items}]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("駅まで歩いて行こう 雨が降りそうだ 傘はあるの?", "駅まで歩いて行こう| 雨が降りそうだ| 傘はあるの?"),
        ("พรุ่งนี้ฝนจะตกหนัก อย่าลืมเอาร่มไป", "พรุ่งนี้ฝนจะตกหนัก| อย่าลืมเอาร่มไป"),
        ("我买了 Kindle 送给妈妈。她很喜欢", "我买了| Kindle| 送给妈妈。|她很喜欢"),
        ("She said 谢谢 and left", "She|said| 谢谢| and|left"),
        ("明天 我们 去 公园 看 花", "明天|我们|去|公园|看|花"),
        ("明 天 用 GPS 看 花", "明|天|用|GPS|看|花"),
        ("พรุ่งนี้ ฝน จะ ตก หนัก", "พรุ่งนี้|ฝน|จะ|ตก|หนัก"),
    ],
)
def test_only_spaces_between_phrases_are_noted(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("text", "pieces", "expected"),
    [
        ("他用GPS走了15公里。", list("他用GPS走了15公里。"), "他|用|GPS|走|了|15|公|里。"),
        ("ฝนตกหนักมาก อย่าลืมร่ม", ["ฝน", "ตก", "หนัก", "มาก", " อย่า", "ลืม", "ร่ม"], "ฝน|ตก|หนัก|มาก| อย่า|ลืม|ร่ม"),
        ("行こう 雨だ", ["行こう", "雨", "だ"], "行こう| 雨|だ"),
        ("Oh, a well-fed cat.", list("Oh,awell-fedcat."), "Oh,|a|well-fed|cat."),
        (" We're unpacking.", [" We", "'", "re", " un", "pack", "ing", "."], "We're|unpacking."),
        ("", [" We", "'", "re", " un", "packing", " now"], "We're|unpacking|now"),
        (" A well-fed cat", [" A", " well", "-fed", " cat"], "A|well|-fed|cat"),
        ("A b c", ["A", "b", "c"], "A|b|c"),
    ],
)
def test_tokens_and_characters_join_into_words(text, pieces, expected):
    assert shown(segment(text, pieces)) == expected


def test_a_joined_word_lasts_from_its_first_piece_to_its_last_letter():
    found = words(segment(" Go unpack.", [" Go", " un", "pack", "."]))
    assert [word[:3] for word in found] == [("Go", 0, 0.25), ("unpack.", 0.25, 0.75)]


def test_cues_join_only_where_spaces_show_the_words():
    def joined(*texts):
        return [cue[:3] for cue in with_pieces_joined([Word(text, at, at + 1) for at, text in enumerate(texts)])]

    assert joined(" We", " un", "pack it") == [(" We", 0, 1), (" unpack it", 1, 3)]
    assert joined("We", "unpack") == [("We", 0, 1), ("unpack", 1, 2)]


def test_names_that_differ_in_case_or_unicode_form_are_one_speaker():
    names = ["ZOË", "Zoë", unicodedata.normalize("NFD", "Zoë"), "Zoë", None, "Zoe"]
    unified = unify_speakers(Recording(tuple(Word("so", speaker=name) for name in names), genders={"ZOË": "female"}))
    assert [word.speaker for word in unified.words] == ["Zoë"] * 4 + [None, "Zoe"]
    assert unified.genders == {"Zoë": "female"}
