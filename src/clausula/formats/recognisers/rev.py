"""Rev's transcripts: monologues whose elements are words, marks and spaces."""

from typing import Any

from clausula.formats.document import Document
from clausula.formats.recognisers.repeats import settled
from clausula.formats.tidying import LONGEST_WORD, is_noise, running_words, tidy
from clausula.formats.values import first_object, objects, seconds, speaker_name, text_at
from clausula.records.recording import Recording
from clausula.records.words import Word


def recognises(document: Document) -> bool:
    if isinstance(document.json, list):
        return any("elements" in first_object(message) for message in document.json[:2])
    return bool(first_object(document.json).keys() & {"monologues", "elements"})


def read(document: Document) -> list[Recording]:
    """A live stream's messages have the form of monologues."""
    content = document.json
    monologues = objects(content if isinstance(content, list) else content.get("monologues", [content]), "monologues")
    return [Recording(tidy(word for monologue in settled(monologues) for word in _words(monologue)))]


def _words(monologue: dict[str, Any]) -> list[Word]:
    name = first_object(monologue.get("speaker_info")).get("display_name") or monologue.get("speaker_name")
    speaker = speaker_name(name or monologue.get("speaker"))
    words: list[Word] = []
    lead, follows_word = "", False
    for element in objects(monologue.get("elements"), "elements"):
        value = text_at(element, "value")
        text = value.strip()
        if not text or element.get("type") in ("unknown", "tag") or is_noise(text):
            follows_word = False
        elif element.get("type") == "punct" or (len(text) == 1 and not text.isalnum() and follows_word):
            # A sign such as % comes as a word, with no space before it.
            if follows_word and not value[0].isspace() and len(words[-1].text) < LONGEST_WORD:
                words[-1] = words[-1]._replace(text=words[-1].text + text)
            elif text in "\"“‘'([¿¡$":
                lead = text
            else:
                words.append(Word(text, speaker=speaker))
            follows_word = follows_word and value == text
        else:
            # Transcripts by people spell the keys of times in full.
            start = seconds(element.get("ts", element.get("timestamp")))
            end = seconds(element.get("end_ts", element.get("end_timestamp")))
            text = lead + text
            words += running_words(text, start, end, speaker) if " " in text else [Word(text, start, end, speaker)]
            lead, follows_word = "", bool(words)
    return words
