import pytest
from builders import voice, write_wav

from clausula.corpora.aligning import cached_alignment
from clausula.corpora.catalogue import CORPORA
from clausula.corpora.readings import read_librispeech, seams
from clausula.records.errors import ClausulaError
from clausula.records.words import Phone
from clausula.signal.hands import UNSEEN

NXT = '<nite:root xmlns:nite="http://nite.sourceforge.net/">{}</nite:root>'
MARKS = {None: "", "statement": "|", "untyped": "|", "question": "|?", "backchannel": "|b", "incomplete": "|-"}


@pytest.fixture
def corpus(tmp_path):
    """Lays out files, and reads the one recording that they hold."""

    def read(name, files, split="test"):
        for path, text in files.items():
            target = tmp_path / CORPORA[name].folder / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(NXT.format(text) if path.endswith(".xml") else text, "utf-8")
        (recording,) = CORPORA[name].read(tmp_path, split)
        return recording

    return read


def shown(recording):
    return " ".join(word.text + (MARKS | {"floor": "|f"})[word.closes] for word in recording.words)


def tabs(*rows):
    return "".join(row.replace(";", "\t") + "\n" for row in rows)


def test_mrda(corpus):
    acts = [
        "1,3,one,A,1+1.5+so|1.5+2+o_k|2+2.1+{@reject@}|XXXX+XXXX+then|2.5+3+right,fh|qy,c1,me011",
        "1.2,1.4,two,A,1.2+1.4+uh-huh,b,c2,fe008",
        "4,5,three,A,4+5+five,z,c1,me011",
    ]
    files = {
        "splits/test.txt": "m",
        "basic_da_map.txt": "fh|qy F\nfh F\nqy Q\nb B\nz Z",
        "database/m.dadb": "\n".join(acts),
        "transcripts/m.trans": "one,,so | o_k @reject@ then right ?\ntwo,,uh-huh .\nthree,,five",
    }
    recording = corpus("mrda", files)
    assert shown(recording) == "so|f uh-huh|b okay right|?"
    assert recording.genders == {"me011": "male", "fe008": "female"}


AMI = {
    "splits/test.txt": "ES2002a",
    "speech-intervals/ES2002a.rttm": "SPEAKER ES2002a 1 0.0 1.4 <NA> <NA> ES2002a.A",
    "words/ES2002a.A.words.xml": '<w nite:id="w0" starttime="0" endtime="1">Well</w>'
    '<w nite:id="w1" starttime="1" endtime="2">T_V_</w><w nite:id="w2" punc="true">?</w>'
    '<vocalsound nite:id="w3"/><w nite:id="w4" starttime="2" endtime="3" trunc="true">an</w>',
    "dialogueActs/ES2002a.A.dialog-act.xml": "".join(
        f'<dact><nite:pointer href="t#id(ami_da_{kind})"/><nite:child href="w#{span}"/></dact>'
        for kind, span in ((2, "id(w0)"), (5, "id(w1)..id(w2)"), (3, "id(w3)..id(w4)"))
    ),
    "handGesture/ES2002a.A.hand.xml": '<hand starttime="0" endtime="0.5" type="off_camera"/>'
    '<hand starttime="0.5" endtime="1" type="no_comm_hand"/><hand starttime="1" endtime="2" type="point_p_id_RH"/>',
}


def test_ami(corpus):
    assert shown(corpus("ami-sentences", AMI)) == "Well TV?|? an-"
    recording = corpus("ami-hand", AMI)
    assert shown(recording) == "Well|f TV?|? an-|-"
    assert recording.words[1].end == 1.4
    assert recording.gestures == ((0, 0.5, "A", UNSEEN), (1, 2, "A", "point_p_id_RH"), (2, 3, "A", UNSEEN))
    assert corpus("ami", AMI).gestures is None


def test_earnings(corpus):
    rows = ["token|speaker|ts|endTs|punctuation", "Hi|0|1|2|,", "all|0|2|3|", "<inaudible>|0|3|4|.", "Why|1|5|6|?"]
    files = {"splits/test.txt": "7", "calls/7.aligned.nlp": "\n".join(rows)}
    assert shown(corpus("earnings22", files | {"well-timed.txt": "7"})) == "Hi, all| Why?|?"
    assert [corpus("earnings22", {"well-timed.txt": listed}).words[0].start for listed in ("7", "")] == [1, None]


def test_corpora_of_text(corpus):
    assert shown(corpus("iwslt", {"test.tsv": tabs("so;COMMA", "why;QUESTION", "no;PERIOD")})) == "so why|? no|"
    speech = "President: Someone\nTHE PRESIDENT: Thank you, Mr. Lee. (Applause.) Go on.\n"
    assert shown(corpus("speeches", {"a.txt": speech}, "train")) == "Thank you, Mr. Lee.| Go on.|"


def test_maptask(corpus):
    files = {
        "splits/val_split.txt": "q",
        "timed-units/q.g.timed-units.xml": '<tu id="1" start="0" end="1">do you</tu><sil id="2" start="1" end="2"/>'
        '<tu id="3" start="2" end="3">see</tu>',
        "timed-units/q.f.timed-units.xml": '<tu id="1" start="1" end="2">mm</tu>',
        "moves/q.g.moves.xml": '<move label="query_yn"><nite:child href="t#id(1)..id(3)"/></move>',
        "moves/q.f.moves.xml": '<move label="acknowledge"><nite:child href="t#id(1)"/></move>',
    }
    recording = corpus("maptask", files, "dev")
    assert shown(recording) == "do you mm|b see|?"
    assert recording.words[1][1:4] == (0.5, 1, "g")


def test_rhapsodie(corpus):
    tokens = [
        ("1", "j'", "PRON", "AlignBegin=0|AlignEnd=100|SpaceAfter=No"),
        ("2", "irai", "VERB", "AlignBegin=100|AlignEnd=400"),
        ("3-4", "au", "_", "_"),
        ("3", "à", "ADP", "AlignBegin=500|AlignEnd=600"),
        ("4", "le", "DET", "AlignBegin=500|AlignEnd=600"),
        ("5", "?", "PUNCT", "AlignBegin=600|AlignEnd=600"),
    ]
    rows = (f"{number};{form};_;{tag};_;_;_;_;_;{misc}" for number, form, tag, misc in tokens)
    files = dict.fromkeys(("fr_rhapsodie-ud-train.conllu", "fr_rhapsodie-ud-dev.conllu"), "")
    files["fr_rhapsodie-ud-test.conllu"] = tabs("# sent_id = Rhap_D1-1", "# speaker = L1", *rows, "")
    words = corpus("rhapsodie", files).words
    assert [word[:5] for word in words] == [("j'irai", 0, 0.4, "L1", None), ("au", 0.5, 0.6, "L1", "question")]


def test_clips(corpus):
    clip = tabs("speaker;start;end;token;is_punct", "A;0;1;So;0", "B;0.5;1;Yes;0", "A;1;1;?;1")
    assert shown(corpus("ami-clips", {"c.words.tsv": clip})) == "So?|? Yes"
    units = tabs("file;speaker;start_s;end_s;text", "s.mp3;A;1;4;Ta. Mi ti?", "t.mp3;A;0;1;Other.")
    story = corpus("multicast", {"arta/s.mp3": "", "arta/units.tsv": units})
    assert (shown(story), [word.end for word in story.words]) == ("Ta.| Mi ti?|?", [None, None, 4])


@pytest.fixture
def chapter(tmp_path):
    folder = tmp_path / "19-1"
    folder.mkdir()
    rows = ["utt;word;book_word;punct_after", "a;MISTER;Mr;.", "a;HALE;Hale;", "b;CAME;came;.”", "b;SO;So;"]
    (folder / "words.tsv").write_text(tabs(*rows), "utf-8")
    for cut in "ab":
        write_wav(folder / f"{cut}.opus", voice([], 0.5))
    return read_librispeech(tmp_path, "19-1")


def test_librispeech_joins_cuts_and_knows_the_seams(chapter, tmp_path):
    assert shown(chapter) == "mister Hale came.| So"
    assert seams(tmp_path, "19-1") == {1, 3}
    assert sum(block.shape[1] for block in chapter.audio.blocks()) == 16_000


def test_a_cached_alignment_is_not_made_again(chapter, tmp_path, monkeypatch):
    timed = tuple(word._replace(start=0.0, end=0.5, phones=(Phone("S", 0.0, 0.5),)) for word in chapter.words)
    answers = [timed]
    monkeypatch.setattr("clausula.speech.align.alignment.align", lambda words, audio: answers.pop())
    assert (
        cached_alignment(chapter, tmp_path / "cache").words
        == cached_alignment(chapter, tmp_path / "cache").words
        == timed
    )
    next((tmp_path / "cache").iterdir()).write_text("[")
    with pytest.raises(ClausulaError, match="damaged; delete it"):
        cached_alignment(chapter, tmp_path / "cache")


def test_a_missing_or_damaged_corpus(corpus, tmp_path):
    with pytest.raises(ClausulaError, match="has no folder named icsi-mrda"):
        next(CORPORA["mrda"].read(tmp_path, "test"))
    with pytest.raises(ClausulaError, match="ES2002a: is damaged"):
        corpus("ami", AMI | {"words/ES2002a.A.words.xml": "<w"})


@pytest.mark.parametrize(
    ("name", "words", "units"), [("mrda", 99_061, 16_186), ("eggnog", 2_677, 343), ("ami-clips", 695, 118)]
)
def test_the_size_of_real_test_splits(corpora, name, words, units):
    found = [word for recording in CORPORA[name].read(corpora, "test") for word in recording.words]
    assert (len(found), sum(word.closes is not None for word in found)) == (words, units)
