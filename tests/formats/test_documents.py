"""From a file's bytes to its text: encodings, Word documents, and formats that are refused by name."""

import json

import pytest
from format_samples import write_docx

from clausula.formats.document import Document, holds_text
from clausula.formats.reading import read_transcript
from clausula.records.errors import ClausulaError


def cue(text):
    return f"1\n00:00:01,000 --> 00:00:03,000\n{text}\n"


def spoken(path, content, encoding=None):
    path.write_bytes(content)
    return " ".join(word.text for word in read_transcript(path, encoding=encoding).recordings[0].words)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Поезд уже ушёл. Мы подождём следующего."),
        ("koi8-r", "Поезд уже ушёл. Мы подождём следующего."),
        ("cp1250", "Pociąg już odjechał. Poczekamy na następny."),
        ("cp1253", "Το τρένο έφυγε ήδη. Θα περιμένουμε το επόμενο."),
        (
            "cp1254",
            "Tren çoktan kalktı. Bir sonrakini bekleyeceğiz, değil mi? Şimdilik şu kahveyi içelim, dışarısı soğuk.",
        ),
        ("cp1255", "הרכבת כבר יצאה. נחכה לרכבת הבאה."),
        ("cp1256", "لقد غادر القطار. سننتظر القطار التالي."),
        ("gbk", "火车已经开走了我们等下一班吧"),
        ("big5", "火車已經開走了我們等下一班吧"),
        ("shift_jis", "電車はもう出ましたので次を待ちましょう"),
        ("euc-kr", "기차는 이미 떠났어요. 다음 기차를 기다립시다."),
        *(("cp1252", text) for text in ("café", "Très bien", "naïve", "£5 or €6", "It’s “fine”…", "¿Qué?", "São João")),
    ],
)
def test_code_pages_are_told_apart(encoding, text, tmp_path):
    assert spoken(tmp_path / "a.srt", cue(text).encode(encoding)) == text


def test_an_unclear_encoding_is_asked_for(tmp_path):
    content = cue("Да").encode("cp1251")
    with pytest.raises(ClausulaError, match="unclear; name it with --encoding"):
        spoken(tmp_path / "a.srt", content)
    assert spoken(tmp_path / "a.srt", content, "windows-1251") == "Да"


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [
        ("klingon", "'klingon' is not a known encoding"),
        ("base64", "'base64' is not a known encoding"),
        ("ascii", "line 3: the bytes E9 are not text in ascii"),
        ("utf-8", "after 'caf', the bytes E9 are not text in UTF-8"),
    ],
)
def test_a_wrong_encoding_is_refused(encoding, cause, tmp_path):
    with pytest.raises(ClausulaError, match=cause):
        spoken(tmp_path / "a.srt", cue("café").encode("cp1252"), encoding)


def test_a_stray_byte_does_not_turn_utf_8_into_a_code_page(tmp_path):
    with pytest.raises(ClausulaError, match="after 'Поезд уже ', the bytes D1 are not text"):
        spoken(tmp_path / "a.txt", "Поезд уже ".encode() + b"\xd1 ok")


def test_halves_of_a_character_in_json_are_kept_for_the_reader(tmp_path):
    halves = ["車".encode()[:2], "車".encode()[2:]]
    (tmp_path / "a.json").write_bytes(b'{"tokens": ["%s", "%s"]}' % tuple(halves))
    tokens = json.loads(Document.read(tmp_path / "a.json").text)["tokens"]
    assert [token.encode(errors="surrogateescape") for token in tokens] == halves


def test_a_word_document_gives_the_text_that_it_shows(tmp_path):
    changes = "<w:del><w:r><w:delText>no </w:delText></w:r></w:del><w:ins><w:r><w:t>Yes.</w:t></w:r></w:ins>"
    path = write_docx(tmp_path / "a.docx", ["Ann\t0:03\nIs it done?"], f"<w:p>{changes}</w:p>")
    assert holds_text(path)
    assert Document.read(path).text == "Ann\t0:03\nIs it done?\n\nYes.\n\n"
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ClausulaError, match=r"damaged Word document \(DOCX\)"):
        Document.read(path)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"ooBinaryFile\x08TextGrid\0\0", "a binary TextGrid"),
        (b"%PDF-1.7\n\0\xff", "a PDF"),
        (b"{\\rtf1 hello}", "RTF"),
        (b"0 4100000 sil\n4100000 6900000 hello\n", "HTK labels"),
        (b"<!DOCTYPE html><p>hello", "HTML"),
    ],
)
def test_other_formats_are_refused_by_name(content, name, tmp_path):
    with pytest.raises(ClausulaError, match=f"but {name};"):
        spoken(tmp_path / "a", content)
    assert holds_text(tmp_path / "a")
