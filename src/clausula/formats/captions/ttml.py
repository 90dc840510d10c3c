"""Timed Text (TTML), also called DFXP, with its profiles IMSC and EBU-TT.

pysubs2 reads no ticks, frames, durations or speakers, which streaming services and broadcasters use.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from clausula.formats.captions.caption import Caption, escaped, voiced
from clausula.formats.captions.cue_text import caption_words
from clausula.formats.document import Document
from clausula.formats.markup import local_name, parsed_xml
from clausula.formats.terminal import clock
from clausula.formats.values import end_after, seconds, shown
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording

_OPENING = re.compile(r"\s*+(?:<[?!].{0,65536}?)?<(?:\w++:)?tt[\s>]", re.DOTALL)
_OFFSET = re.compile(r"(\d++(?:\.\d++)?)(h|ms|m|s|f|t)")
_FRAMED = re.compile(r"(\d++:\d\d:\d\d)[:;](\d++)(?:\.\d++)?")
_RATE = re.compile(r"[1-9]\d{0,11}(?:\.\d{1,9})?")
_SPACES = re.compile(r"\s+")


def recognises(document: Document) -> bool:
    return _OPENING.match(document.text) is not None


def read(document: Document) -> list[Recording]:
    root = parsed_xml(document.text, "TTML")
    reading = _Reading(root, is_absolute="music.apple.com/lyric-ttml" in document.text[:2000])
    try:
        captions = [each for body in root if local_name(body.tag) == "body" for each in reading.captions(body)]
    except RecursionError as error:
        raise ClausulaError("the TTML file is nested too deeply") from error
    if all(caption.start is not None for caption in captions):
        captions.sort(key=lambda caption: caption.start or 0.0)
    return [Recording(caption_words(captions), language=_attributes(root).get("lang") or None)]


class _Reading:
    """A time counts from the start of the element around it, unless `is_absolute`, as in Apple's lyrics."""

    def __init__(self, root: Element, *, is_absolute: bool) -> None:
        stated = _attributes(root)
        numerator, _, denominator = stated.get("frameRateMultiplier", "1 1").partition(" ")
        frames = _rate(stated.get("frameRate", "30")) * _rate(numerator) / _rate(denominator)
        ticks = _rate(stated["tickRate"]) if "tickRate" in stated else frames if "frameRate" in stated else 1.0
        self._seconds_in = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001, "f": 1 / frames, "t": 1 / ticks}
        self._is_absolute = is_absolute
        agents = [(_attributes(each).get("id"), each) for each in root.iter() if local_name(each.tag) == "agent"]
        self._names = {key: next(filter(None, map(str.strip, agent.itertext())), key) for key, agent in agents}

    def captions(
        self, element: Element, start: float | None = None, end: float | None = None, speaker: str | None = None
    ) -> Iterator[Caption]:
        start, end, speaker = self._within(element, start, end, speaker)
        if local_name(element.tag) == "p":
            yield Caption(start, end, voiced(speaker, self._text(element, start, speaker)).split("\n"))
        elif local_name(element.tag) in ("body", "div"):
            if stray := "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
                raise ClausulaError(f"the TTML file has text outside a paragraph: {shown(stray)}")
            for child in element:
                yield from self.captions(child, start, end, speaker)

    def _text(self, element: Element, start: float | None, speaker: str | None) -> str:
        pieces = [_shown_text(element.text)]
        for child in element:
            name, stated = local_name(child.tag), _attributes(child)
            if name == "br":
                pieces.append("\n")
            elif name == "span" and stated.get("ruby") not in ("text", "textContainer", "delimiter"):
                own_start, _, own_speaker = self._within(child, start, None, speaker)
                text = self._text(child, own_start, own_speaker)
                if own_start is not None and "begin" in stated:
                    text = f"<{clock(own_start, 3)}>{text}"
                if own_speaker != speaker:
                    text = voiced(own_speaker, text) + voiced(speaker, "").removesuffix("</v>")
                pieces.append(text)
            pieces.append(_shown_text(child.tail))
        return "".join(pieces)

    def _within(
        self, element: Element, start: float | None, end: float | None, speaker: str | None
    ) -> tuple[float | None, float | None, str | None]:
        """An element's own start, end and speaker, given those of the element around it."""
        stated = _attributes(element)
        if stated.get("timeContainer") == "seq":
            raise ClausulaError("the TTML file times its cues one after another (timeContainer), which is not read")
        origin = 0.0 if self._is_absolute or start is None else start
        start = end_after(origin, self._time(stated["begin"])) if "begin" in stated else start
        if "end" in stated:
            end = end_after(origin, self._time(stated["end"]))
        elif "dur" in stated:
            end = end_after(start or 0.0, self._time(stated["dur"]))
        agent = stated.get("agent")
        return start, end, self._names.get(agent, agent) or speaker

    def _time(self, text: str) -> float | None:
        if offset := _OFFSET.fullmatch(text.strip()):
            return float(offset[1]) * self._seconds_in[offset[2]]
        if framed := _FRAMED.fullmatch(text.strip()):
            return end_after(seconds(framed[1]), float(framed[2]) * self._seconds_in["f"])
        return seconds(text)


def _attributes(element: Element) -> dict[str, str]:
    return {local_name(name): value for name, value in element.items()}


def _shown_text(text: str | None) -> str:
    return escaped(_SPACES.sub(" ", text or ""))


def _rate(text: str) -> float:
    if not _RATE.fullmatch(text.strip()):
        raise ClausulaError(f"the TTML file's rate {shown(text)} is not a number above 0")
    return float(text)
