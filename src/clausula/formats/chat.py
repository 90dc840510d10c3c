"""CHAT, the transcript format of TalkBank and CHILDES."""

import re
from difflib import SequenceMatcher

from clausula.formats.document import Document
from clausula.formats.values import seconds, shown
from clausula.records.errors import ClausulaError, blame
from clausula.records.recording import Recording
from clausula.records.words import Ending, Word

_OPENING = re.compile(r"\s*+(?:@(?:UTF8|Begin)\s*?\n|@(?:Font|PID|Languages|Participants):\s|\*[A-Z\d]{3,7}:\t)")
_LINE = re.compile(r"([*%@][^:\t]*+)(?::\s*+(.*))?", re.DOTALL)
# Times in milliseconds, codes in square brackets, and anything else between spaces.
_TOKEN = re.compile(r"[\x15•][^\x15•]*?(\d++)_(\d++)-?[\x15•]|[\x15•][^\x15•]*+[\x15•]|\[[^\[\]]*+\]|([^\s\[\x15•]++)")
_TERMINATOR = re.compile(r"""(\+[./!?"]*+|)(?:(?<=[.?!])|[.?!])|\+?[⇗↗→↘⇘≋≈∞]""")
_TRAILING_MARK = re.compile(r"(?<=[\w)>])(?=[.?!]\s*+(?:[\x15•\[]|$))")
# Events, omitted words, linkers, pauses, and speech that nobody could make out or that was not transcribed.
_NO_WORD = re.compile(r"&[=*{}].*|0.*|\+.*|\([\d:.]*+\)|(?:xxx?|yyy?|www)(?:@.*)?")
# Markers of a word's form or part of speech, and signs of scope, lengthening, pitch, voice and overlap.
_NOTATION = re.compile(r"^&[-+~]?|[@$][^\s,>]*+|↫[^↫]*+↫|[⌈⌉⌊⌋]\d?|[<>():^\x01-\x08ˈˌ↑↓⇗↗→↘⇘≋≈≠∆∇⁎⁇°◉▁▔☺♋∬Ϋ∮§∾↻∙‹›]")
_COMMAS = frozenset(",„‡")
_LONGEST_COMPARED = 1000


def recognises(document: Document) -> bool:
    return _OPENING.match(document.text) is not None


def read(document: Document) -> list[Recording]:
    utterances: list[list[Word]] = []
    language = None
    genders: dict[str | None, str] = {}
    for number, code, text in _lines(document.text):
        with blame(f"line {number}"):
            if code.startswith("*"):
                utterances.append(_words(text, code[1:].strip() or None))
            elif code in ("%wor", "%xwor") and utterances:
                utterances[-1] = _with_word_times(utterances[-1], _words(text, None, is_word_tier=True))
            elif code == "@Languages":
                language = next(iter(re.findall(r"\w+", text)), None)
            elif code == "@ID" and len(fields := text.split("|")) > 4 and fields[4] in ("female", "male"):
                genders[fields[2]] = fields[4]
    words = tuple(word for utterance in utterances for word in utterance)
    return [Recording(words, language=language, kind="sentences" if words else None, genders=genders)]


def _lines(text: str) -> list[tuple[int, str, str]]:
    """Each header, utterance or dependent tier, with its line's number and its code. It goes on in indented lines."""
    lines: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line[:1] in " \t" and lines:
            lines[-1][2].append(line)
        elif parts := _LINE.fullmatch(line.strip()):
            if line.startswith("*") and parts[2] is None:
                raise ClausulaError(f"line {number}: a CHAT utterance needs a colon after its speaker: {shown(line)}")
            lines.append((number, parts[1], [parts[2] or ""]))
        elif line.strip():
            raise ClausulaError(f"line {number}: a line of CHAT begins with *, %, @ or a tab: {shown(line)}")
    return [(number, code, " ".join(texts)) for number, code, texts in lines]


def _words(text: str, speaker: str | None, *, is_word_tier: bool = False) -> list[Word]:
    """The words that were said, fillers and retraced words included.

    A bullet times the words since the last one, or in a word tier only the word before it.
    """
    words: list[Word] = []
    first_untimed = 0
    ending: Ending = "untyped"
    for start, end, token in _TOKEN.findall(_TRAILING_MARK.sub(" ", text)):
        if start and first_untimed < len(words):
            first = -1 if is_word_tier else first_untimed
            words[first] = words[first]._replace(start=seconds(start, 1000))
            words[-1] = words[-1]._replace(end=seconds(end, 1000))
            first_untimed = len(words)
        elif words and (token in _COMMAS or token in (".", "?", "!")):
            words[-1] = words[-1]._replace(text=words[-1].text + ("," if token in _COMMAS else token))
        if _TERMINATOR.fullmatch(token):
            ending = _ending(token)
        elif not _NO_WORD.fullmatch(token.strip("<>")) and any(map(str.isalnum, spelled := _spelled(token))):
            words.append(Word(spelled, speaker=speaker))
    return [*words[:-1], words[-1]._replace(closes=ending)] if words else []


def _spelled(token: str) -> str:
    """A fragment, such as &+fr, gets the dash that other transcripts give it."""
    bare = token.lstrip("<")
    return _NOTATION.sub("", bare) + "-" * bare.startswith("&+")


def _ending(terminator: str) -> Ending:
    if "?" in terminator:
        return "question"
    if terminator in ("+...", "+/.", "+//."):
        return "incomplete"
    return "statement" if terminator[-1] in ".!" else "untyped"


def _with_word_times(words: list[Word], listed: list[Word]) -> list[Word]:
    """An utterance's words with the times of its %wor tier, which may leave some out or have no times for them."""
    ours, theirs = ([word.text.lower().rstrip(",.?!-") for word in each] for each in (words, listed))
    if len(ours) == len(theirs) or len(ours) + len(theirs) > _LONGEST_COMPARED:
        blocks = [(0, 0, len(ours))] if len(ours) == len(theirs) else []
    else:
        blocks = list(SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks())
    timed = list(words)
    for our_first, their_first, count in blocks:
        for index, (_, start, end, *_) in enumerate(listed[their_first : their_first + count], our_first):
            if end is not None:
                timed[index] = timed[index]._replace(start=start, end=end)
    return timed
