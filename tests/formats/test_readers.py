import csv
import json

import pytest
from format_samples import FILES, PARSED, SPOKEN, TEXTS

from clausula.formats.document import Document
from clausula.formats.reading import read_document, read_transcript
from clausula.formats.recognisers import vosk
from clausula.records.errors import ClausulaError

WITHOUT_SPEAKERS = {"Vosk", "Gentle", "YouTube json3", "SRT"}
TIMED_BY_THE_TURN = {"STM", "SRT", "WebVTT", "timed lines"}
BY_PEOPLE = {"Gentle", "JSON word list", "word table", "STM", "RTTM", "timed lines", "plain text"}


def read(content):
    return read_document(Document(content) if isinstance(content, str) else Document.of_json(content))


def words(content):
    return [word[:4] for recording in read(content).recordings for word in recording.words]


def texts(content):
    return [word[0] for word in words(content)]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_conversation(name):
    transcript = read(FILES[name])
    (recording,) = transcript.recordings
    assert (transcript.format, transcript.by_machine) == (name, name not in BY_PEOPLE)
    assert [word.text for word in recording.words] == TEXTS
    first, second = recording.words[0].speaker, recording.words[3].speaker
    assert [word.speaker for word in recording.words] == [first] * 3 + [second] * 3
    assert (first == second) == (name in WITHOUT_SPEAKERS)
    times = [word[1:3] for word in recording.words]
    if name in TIMED_BY_THE_TURN:
        assert times == [(0.5, None), (None, None), (None, 1.4), (2.0, None), (None, None), (None, 3.1)]
        assert transcript.repairs == {"came without word times": 6}
    elif name != "plain text":
        assert times == [(start, None if name == "YouTube json3" else end) for _, start, end, _ in SPOKEN]
        assert not transcript.repairs


@pytest.mark.parametrize("name", PARSED)
def test_a_parsed_result_reads_as_its_file_does(name):
    assert read(PARSED[name]) == read(FILES[name])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_encodings_and_line_ends_change_nothing(name, encoding, tmp_path):
    path = tmp_path / "café talk.dat"
    path.write_text(FILES[name], encoding=encoding, newline="\r\n")
    assert read_transcript(path) == read(FILES[name])


@pytest.mark.parametrize("text", ["👍", "ɰɻχʕ", "é", "好", "\U00015440 coding: cp1252"])
def test_a_short_text_in_utf_8_is_not_taken_for_another_encoding(text, tmp_path):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert read_transcript(tmp_path / "a.txt") == read(text)


def test_other_peoples_files_give_their_word_counts(samples):
    with (samples / "SOURCES.tsv").open(encoding="utf-8") as file:
        listed = {row["file"]: int(row["spoken_words"]) for row in csv.DictReader(file, delimiter="\t", quoting=3)}
    found = {name: sum(len(each.words) for each in read_transcript(samples / name).recordings) for name in listed}
    assert found == listed


def test_language_and_genders_are_taken_from_the_file():
    stated = {name: read(FILES[name]).recordings[0].language for name in ("Whisper JSON", "AWS", "Google", "Rev")}
    assert stated == {"Whisper JSON": "en", "AWS": "en-US", "Google": "en-us", "Rev": None}
    assert read({"task": "translate", "language": "german", "text": "Hello."}).recordings[0].language == "en"
    assert read(FILES["STM"]).recordings[0].genders == {"A": "female", "B": "male"}
    assert read(FILES["RTTM"]).recordings[0].genders == {"A": "female"}


@pytest.mark.parametrize(
    ("text", "listed", "expected"),
    [
        ('"Well, is it?" I said.', "Well is it I said", '"Well, is it?" I said.'),
        ("A well-known $18,500, 3.5%.", "A well known 18 500 3 5", "A well -known $18 ,500, 3 .5%."),
        ("That cat, at last.", "That um at last", "That um at last."),
        ("¿Sí? Très bien !", "sí Très bien", "¿sí? Très bien!"),
        ("你好，世界。再见！", "你 好 世界 再见", "你 好， 世界。 再见！"),
    ],
)
def test_bare_words_take_the_marks_of_the_text(text, listed, expected):
    items = [{"word": word, "start": index, "end": index + 1} for index, word in enumerate(listed.split())]
    assert texts({"text": text, "words": items}) == expected.split()


HI = {"word": " Hi", "start": 1.0, "end": 1.5}


@pytest.mark.parametrize(
    "content",
    [
        [{"start": 1.0, "end": 2.0, "text": " Hi", "words": [HI]}],
        {"segments": [{"text": " Hi", "words": [[1.0, 1.5, " Hi", 0.9]]}]},
        {"segments": [{"text": " Hi", "words": [{**HI, "word": " H", "t_dtw": -1}, {**HI, "word": "i"}]}]},
        {"segments": [{"text": " Hi", "words": [{"text": "[*]"}, {"text": "Hi", "start": 1, "end": 1.5}]}]},
        {"output": {"segments": [{"text": " Hi"}], "word_timestamps": [HI]}},
        {"segments": [{"start": 0, "end": 1, "text": " (dog barks)"}, {"start": 1, "end": 1.5, "text": " Hi"}]},
        {"text": " Hi", "chunks": [{"text": " Hi", "timestamp": (1.0, 1.5)}]},
        {"words": [{**HI, "word": " [MUSIC"}, {**HI, "word": " PLAYING]"}, HI]},
        {"transcription": [{"text": t, "offsets": {"from": 1000, "to": 1500}} for t in (" H", "i", " [BLANK_AUDIO]")]},
        '{"partial": "h"}\n{\n "text" : ""\n}\n' + json.dumps({"result": [HI, {**HI, "word": "[unk]"}], "text": "Hi"}),
        {"alternatives": [{"result": [HI], "text": "Hi"}, {"result": [HI, HI], "text": "Hi Hi"}]},
        {"results": [{"alternatives": [{"words": [{"word": "Hi", "start_offset": "1s", "end_offset": "1.5s"}]}]}]},
        {"results": {"gs://b/a.wav": {"inlineResult": {"transcript": {"results": [{"alternatives": [
            {"words": [{"word": "Hi", "startOffset": "1s", "endOffset": {"seconds": 1, "nanos": 500000000}}]}]}]}}}}},
        [{"is_final": final, "channel": {"alternatives": [{"words": [HI]}]}} for final in (False, True)],
        [{"text": "Hi", "start": 1000, "end": 1500, "confidence": 0.9}],
        {"sentences": [{"words": [{"text": "Hi", "start": 1000, "end": 1500, "confidence": 0.9}]}]},
        [["Hi", 1, 1.5]],
        [{"token": "Hi", "start_ms": 1000, "duration_ms": 500}],
        "start\tend\ttext\n1000\t1500\tHi\n",
        "[00:01.000 --> 00:01.500]  Hi\n",
        "a 1 * * <ALT_BEGIN>\na 1 1 0.5 Hi;tag\na 1 * * <ALT>\na 1 1 0.5 High\na 1 * * <ALT_END>\na 1 2 1 <unk>\n",
    ],
)  # fmt: skip
def test_dialects(content):
    assert words(content) == [("Hi", 1.0, 1.5, None)]


def test_channels_become_speakers():
    def channel(word):
        return {"alternatives": [{"words": [{"word": word, "endTime": "1s", "start": 0, "end": 1}]}]}

    google = {"results": [{**channel("a"), "channelTag": 1}, {**channel("b"), "channelTag": 2}]}
    assert words(google) == [("a", 0, 1, "1"), ("b", 0, 1, "2")]
    assert words({"results": {"channels": [channel("a"), channel("b")]}}) == [("a", 0, 1, "0"), ("b", 0, 1, "1")]
    items = [{"Content": "Hi", "BeginOffsetMillis": 0, "EndOffsetMillis": 500}, {"Content": "."}]
    assert words({"Transcript": [{"ParticipantRole": "AGENT", "Items": items}]}) == [("Hi.", 0, 0.5, "AGENT")]


def test_milliseconds_reach_a_thousand_hours():
    late = {"text": "Hi", "start": 3_600_000_000, "end": 3_600_000_500, "confidence": 1}
    assert words({"words": [late]}) == [("Hi", 3_600_000, 3_600_000.5, None)]


def test_one_vosk_result():
    assert [word[:3] for word in vosk.words_of({"result": [HI], "text": "Hi"})] == [("Hi", 1.0, 1.5)]
    assert vosk.words_of({"partial": "hi", "partial_result": [HI]}) == []


def test_gentle_keeps_phones_and_words_that_it_could_not_align():
    content = json.loads(FILES["Gentle"])
    content["words"][2] = {"case": "not-found-in-audio", "word": "done", "startOffset": 6, "endOffset": 10}
    transcript = read(content)
    assert transcript.recordings[0].words[0].phones == (("IH", 0.5, 0.6), ("Z", 0.6, 0.7))
    assert transcript.recordings[0].words[2][:3] == ("done?", None, None)
    assert transcript.repairs == {"came without word times": 1}


def test_repairs_keep_the_order():
    transcript = read("word,start,end\nwe,1,1.2\n3,,\nof,2,1.9\n")
    assert [word[:3] for word in transcript.recordings[0].words] == [("we", 1, 1.2), ("3", None, None), ("of", 2, 2)]
    assert transcript.repairs == {"came without word times": 1, "ended before starting": 1}


def test_nist_files_hold_several_recordings_and_scoring_notation():
    stm = "a 1 Ann 0 2 <O> { um / uh } (we) { @ / so } went <sil>\nb 1 Bo 0 1 IGNORE_TIME_SEGMENT_IN_SCORING\n"
    assert [(each.name, [word.text for word in each.words]) for each in read(stm).recordings] == [
        ("a", ["um", "we", "went"]),
        ("b", []),
    ]
    endings = [word.closes for word in read(FILES["RTTM"]).recordings[0].words]
    assert endings == [None, None, "question", None, None, "statement"]


def cues(*bodies, heading=""):
    return heading + "".join(f"00:00:0{n}.000 --> 00:00:0{n + 1}.000\n{body}\n\n" for n, body in enumerate(bodies))


def test_rolling_captions_count_each_word_once():
    line = "no<00:00:00.400><c> way</c>"
    content = cues(f" \n{line}", "no way\n ", "no way\nno", "no\n ", "no\nno", "no\n[Music]", heading="WEBVTT\n\n")
    assert [word[:3] for word in words(content)] == [
        ("no", 0, None),
        ("way", 0.4, None),
        ("no", 2, None),
        ("no", 4, None),
    ]
    assert texts(cues("a b", "a b\nc d", "c d\ne f")) == list("abcdef")
    assert texts(cues("Yes.", "Yes.", "Yes.")) == ["Yes."] * 3


def test_cues_repeated_to_highlight_each_word():
    content = cues("<u>so</u> so good", "so so good", "so <u>so</u> good", "so so <u>good</u>")
    assert [word[:3] for word in words(content)] == [("so", 0, 1), ("so", 2, 3), ("good", 3, 4)]


def test_captions_lose_markup_and_notes_but_no_words():
    content = cues(
        "{\\an8}<font color=red>- Well - I. -</font>\n-Say [yes] <script>", "[door slams] ♪ R&amp;D\n1984", "7"
    )
    assert texts(content) == ["Well -", "I.", "Say", "[yes]", "<script>", "R&D", "1984", "7"]


def test_names_in_captions_are_speakers_where_they_recur():
    assert [word[::3] for word in words(cues("Ann Lee: Hi", "[SPEAKER_01]: Yes"))] == [
        ("Hi", "Ann Lee"),
        ("Yes", "SPEAKER_01"),
    ]
    assert texts(cues("Remember: no", "one", "knows")) == ["Remember:", "no", "one", "knows"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Music] <script> said [yes] (Applause.) --> =SUM(A1)", "<script> said [yes] --> =SUM(A1)"),
        ("我来了。你呢？「好，走吧！」价格是3.5元", "我来了。 你呢？ 「好， 走吧！」 价格是3.5元"),
        ("I counted 1 2 3", "I counted 1 2 3"),
        ("It cost 1,200,000 then.\nOn May 3, 1999, it rose.", "It cost 1,200,000 then. On May 3, 1999, it rose."),
        ("Word\ngets around fast", "Word gets around fast"),
        ("", ""),
    ],
)
def test_plain_text(text, expected):
    assert (read(text).format, texts(text)) == ("plain text", expected.split())


@pytest.mark.parametrize(
    "table",
    [
        "Interview 3\n\nSpeaker;Start Time (s);End Time (s);Word\n;;;\nA;62,5;63;well,\n",
        "WORD\tonset\tduration\ttalker\nwell,\t00:01:02.5\t0.5\tA\n",
        "speaker,start,end,word\nA,62.5,63,well,\n",
        'start_ms, end_ms, text, speaker\n62500, 63000, "well,", A\n',
        "token|speaker|ts|endTs|punctuation\nwell|A|62.5|63|,\n",
        'speaker,start,end,word\nA,62.5,63,well\nA,,,","\nA,64,65,[Music]\n',
    ],
)
def test_tables_as_people_save_them(table):
    assert words(table) == [("well,", 62.5, 63, "A")]


def test_cells_guarded_against_spreadsheets_read_as_their_text():
    assert words("speaker,word\n'@A,'=SUM(A1)\n'@A,'em\n") == [
        ("=SUM(A1)", None, None, "@A"),
        ("'em", None, None, "@A"),
    ]


def test_quotation_marks_in_tables():
    assert texts('word\tstart\n"Go\t1\nhome"\t2\n') == ['"Go', 'home"']
    assert texts('text,start\n"he said, ""go""\nhome",1\n') == ["he", "said,", '"go"', "home"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILES["AWS"][:500], "the JSON is cut short"),
        ('{"segments": [1,, 2]}', "line 1: the JSON is damaged"),
        ('```json\n{"text": "hi"}\n```', "line 2: JSON begins here"),
        ('{"name": "x"}', "not JSON of a known recogniser; its keys are"),
        ("[1, 2, 3]", "not JSON of a known"),
        ("[" * 100_000 + "]" * 100_000, "nested too deeply"),
        ({"status": "error", "audio_url": "", "error": "no audio"}, "AssemblyAI gave no transcript: 'no audio'"),
        (FILES["SRT"][:-25], "line 7: the times are damaged or cut short"),
        (FILES["SRT"][:-40], "the last cue is cut short"),
        (FILES["SRT"][:9], "not a transcript in a known format"),
        (FILES["CTM"] + "talk A 3.5", "line 8: the row is cut short"),
        (FILES["word table"] + "A,4", "line 8: the row is cut short"),
        ("word,start\nhi,soon\n", "line 2: 'soon' is not a time"),
        ("word,start\nhi,1e9\n", "past the limit of 10,000 hours"),
        ("word,start,end\nhi,120,480\n", "call milliseconds start_ms and end_ms"),
        ('word,start_ms\nhi,"1,200"\n', "thousands or decimals"),
        ("A,0.5,0.7,is\nA,0.7,0.9,it\n", "a table needs a header"),
        ("<html><body>hello</body></html>", "not a transcript"),
        ("one.mp3\ntwo.mp3\n", "not a transcript"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(content, cause):
    with pytest.raises(ClausulaError, match=cause):
        read(content)


def test_a_missing_or_huge_file_is_refused_by_name(tmp_path):
    path = tmp_path / "talk.json"
    with pytest.raises(ClausulaError, match=r"talk\.json: no such file"):
        read_transcript(path)
    with path.open("wb") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(ClausulaError, match=r"talk\.json: .* at most 1,024 MB"):
        read_transcript(path)


@pytest.mark.parametrize("content", ["", "\n \n", "[]", "{}", '{"segments": []}', "WEBVTT\n", "word,start,end\n"])
def test_empty_input_gives_an_empty_recording(content):
    assert [recording.words for recording in read(content).recordings] == [()]
