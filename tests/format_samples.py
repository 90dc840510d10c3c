"""One short conversation, as each format spells it."""

import json
import zipfile
from xml.sax.saxutils import escape

SPOKEN = [
    ("Is", 0.5, 0.7, "A"),
    ("it", 0.7, 0.9, "A"),
    ("done?", 0.9, 1.4, "A"),
    ("Yes,", 2.0, 2.3, "B"),
    ("café", 2.4, 2.8, "B"),
    ("too.", 2.8, 3.1, "B"),
]
TEXTS = [text for text, *_ in SPOKEN]
TURNS = [SPOKEN[:3], SPOKEN[3:]]


def ms(time):
    return round(time * 1000)


def bare(text):
    return text.rstrip(".,?")


def said(words):
    return " ".join(text for text, *_ in words)


def segments(word, **more):
    return [
        {"start": turn[0][1], "end": turn[-1][2], "text": f" {said(turn)}", "words": [word(*w) for w in turn], **more}
        for turn in TURNS
    ]


def cpp_span(text, start, end):
    return {"text": text, "offsets": {"from": ms(start), "to": ms(end)}}


def cpp_tokens(text, start, end, _):
    stem, middle = bare(text), (start + end) / 2
    mark = [cpp_span(text[-1], end, end + 0.4)] if stem != text else []
    return [cpp_span(f" {stem[:1]}", start, middle), cpp_span(stem[1:], middle, end), *mark]


def aws_items(text, start, end, _):
    word = {"type": "pronunciation", "start_time": str(start), "end_time": str(end)}
    mark = [{"type": "punctuation", "alternatives": [{"content": text[-1]}]}] if bare(text) != text else []
    return [{**word, "alternatives": [{"content": bare(text)}]}, *mark]


def rev_elements(text, start, end, _):
    marks = [{"type": "punct", "value": mark} for mark in text[len(bare(text)) :] + " "]
    return [{"type": "text", "value": bare(text), "ts": start, "end_ts": end}, *marks]


def gentle_word(text, start, end, _):
    first = said(SPOKEN).index(text)
    offsets = {"startOffset": first, "endOffset": first + len(bare(text))}
    phones = [{"phone": "ih_B", "duration": 0.1}, {"phone": "z_E", "duration": 0.1}]
    return {"case": "success", "word": bare(text), "start": start, "end": end, "phones": phones, **offsets}


def google_words(words, **keys):
    return [
        {"word": text, "startTime": f"{start}s", "endTime": f"{end}s", **dict.fromkeys(keys, "AB".index(who) + 1)}
        for text, start, end, who in words
    ]


def rows(template):
    return "".join(template.format(*word, length=word[2] - word[1]) + "\n" for word in SPOKEN)


PARSED = {
    "Whisper JSON": {
        "language": "en",
        "segments": segments(lambda text, start, end, who: dict(word=f" {text}", start=start, end=end, speaker=who)),  # noqa: C408
    },
    "whisper.cpp": {
        "result": {"language": "en"},
        "transcription": [
            {
                **cpp_span(f" {said(turn)}", turn[0][1], turn[-1][2]),
                "speaker": turn[0][3],
                "tokens": [cpp_span("[_BEG_]", 0, 0), *(token for word in turn for token in cpp_tokens(*word))],
            }
            for turn in TURNS
        ],
    },
    "Vosk": [
        {"result": [{"conf": 1.0, "start": w[1], "end": w[2], "word": w[0]} for w in turn], "text": said(turn)}
        for turn in TURNS
    ],
    "AWS": {
        "results": {
            "language_code": "en-US",
            "items": [item for word in SPOKEN for item in aws_items(*word)],
            "speaker_labels": {
                "segments": [
                    {"speaker_label": turn[0][3], "items": [{"start_time": str(w[1])} for w in turn]} for turn in TURNS
                ]
            },
        }
    },
    "Google": {
        "response": {
            "results": [
                *({"alternatives": [{"words": google_words(turn)}], "languageCode": "en-us"} for turn in TURNS),
                {"alternatives": [{"words": google_words(SPOKEN, speakerTag=True)}]},
            ]
        }
    },
    "Deepgram": {
        "results": {
            "channels": [
                {
                    "detected_language": "en",
                    "alternatives": [
                        {
                            "words": [
                                {"word": bare(text), "punctuated_word": text, "start": start, "end": end}
                                | {"speaker": "AB".index(who)}
                                for text, start, end, who in SPOKEN
                            ]
                        }
                    ],
                }
            ]
        }
    },
    "AssemblyAI": {
        "status": "completed",
        "audio_url": "",
        "language_code": "en_us",
        "words": [{"text": w[0], "start": ms(w[1]), "end": ms(w[2]), "speaker": w[3]} for w in SPOKEN],
    },
    "Rev": {
        "monologues": [
            {"speaker": number, "elements": [element for word in turn for element in rev_elements(*word)]}
            for number, turn in enumerate(TURNS)
        ]
    },
    "Gentle": {"transcript": said(SPOKEN), "words": [gentle_word(*word) for word in SPOKEN]},
    "YouTube json3": {
        "wireMagic": "pb3",
        "events": [
            {"tStartMs": 0, "dDurationMs": 400, "segs": [{"utf8": "[Music]"}]},
            *(
                {
                    "tStartMs": ms(turn[0][1]),
                    "dDurationMs": 4000,
                    "segs": [{"utf8": f" {w[0]}", "tOffsetMs": ms(w[1] - turn[0][1])} for w in turn],
                }
                for turn in TURNS
            ),
        ],
    },
    "JSON word list": [{"Word": w[0], "start_time": w[1], "end_time": w[2], "speaker": w[3]} for w in SPOKEN],
}

FILES = {
    **{name: json.dumps(content, ensure_ascii=False, indent=1) for name, content in PARSED.items()},
    "word table": "speaker,start,end,word\n" + rows('{3},{1},{2},"{0}"'),
    "CTM": ";; a comment\n" + rows("talk {3} {1} {length:.2f} {0} 0.9"),
    "STM": "talk 1 A 0.5 1.4 <o,f0,female> Is it done?\ntalk 1 B 2.0 3.1 <o,f0,male> Yes, café too.\n",
    "RTTM": "SPKR-INFO talk 1 <NA> <NA> <NA> adult_female A <NA>\n"
    "SU talk 1 0.5 0.9 <NA> question A <NA>\nSU talk 1 2.0 1.1 <NA> statement B <NA>\n"
    + rows("LEXEME talk 1 {1} {length:.2f} {0} lex {3} <NA>"),
    "SRT": "1\n00:00:00,500 --> 00:00:01,400\n<i>Is it\ndone?</i>\n\n"
    "2\n00:00:02,000 --> 00:00:03,100\nYes, café too.\n",
    "WebVTT": "WEBVTT\n\nNOTE not spoken\n\nfirst\n00:00.500 --> 00:01.400 line:0\n<v A>Is it done?\n\n"
    "NOTE nor\nthis\n\nsecond\n00:02.000 --> 00:03.100\n<v.loud B>Yes, caf&eacute; too.</v>\n",
    "timed lines": "0.500000\t1.400000\tA: Is it done?\n2.000000\t3.100000\tB: Yes, café too.\n",
    "plain text": "A: Is it done?\n\nB: Yes,\ncafé too.\n",
}


def write_docx(path, paragraphs, more=""):
    """A Word document of the paragraphs, followed by any further XML."""
    breaks = {"\n": "</w:t><w:br/><w:t>", "\t": "</w:t><w:tab/><w:t>"}
    body = "".join(f"<w:p><w:r><w:t>{escape(text, breaks)}</w:t></w:r></w:p>" for text in paragraphs) + more
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>')
    return path
