"""English words as a transcript spells them to ARPAbet phones."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain, islice, product

from clausula.speech.align.acoustics import bundled
from clausula.speech.align.numerals import NUMERAL, readings

Pronunciation = tuple[str, ...]

MOST_PRONUNCIATIONS = 8
LONGEST_WORD = 60
"""Anything with more characters is an address or debris, and is not looked for."""

_NOTE = re.compile(r"\W*(\[.*\]|<.*>|\{.*\})\W*")
_PIECE = re.compile(rf"{NUMERAL}|[A-Z]+(?:'[A-Z]+)*|[%&+=@°]", re.IGNORECASE)
_FRAGMENT = re.compile(r"([A-Za-z]+)-")
_FOLDED = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "‐": "-", "⁄": "/", "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l"}
)
_SYMBOLS = {"%": "percent", "&": "and", "+": "plus", "=": "equals", "@": "at", "°": "degrees"}
_ABBREVIATIONS = {
    "cm": "centimeters",
    "dr": "doctor",
    "ft": "feet",
    "kg": "kilograms",
    "km": "kilometers",
    "lb": "pound",
    "lbs": "pounds",
    "mg": "milligrams",
    "ml": "milliliters",
    "vs": "versus",
}
# Matched once hyphens are dropped and repeated letters written once.
_FILLERS = {
    "m": ("M",),
    "hm": ("HH M", "M"),
    "mhm": ("M HH M", "AH M HH AH M"),
    "umhm": ("AH M HH AH M", "M HH M"),
    "uhuh": ("AH HH AH", "AH AH"),
    "uh": ("AH",),
    "um": ("AH M",),
    "uhm": ("AH M",),
    "erm": ("ER M", "AH M"),
    "ah": ("AA",),
    "oh": ("OW",),
}
# The first pattern that matches at a letter wins.
_SPELLING_RULES = [
    (re.compile(pattern), tuple(phones.split()))
    for pattern, _, phones in (
        rule.partition(">")
        for rule in (  # noqa: SIM905
            "[ts]ion>SH AH N,tch>CH,sch>S K,ch(?=[lr])>K,ch>CH,sh>SH,th>TH,ph>F,wh>W,ck>K,qu>K W,ng(?![eiy])>NG,"
            "igh>AY,^gh>G,gh>,^kn>N,^ps>S,dg>JH,e[ea]>IY,ie>IY,oo>UW,ous$>AH S,ou>AW,o[aw]>OW,o[iy]>OY,[ae][iy]>EY,"
            "a[uw]>AO,e[uw]>UW,[eiu]r(?![aeiouy])>ER,ar(?![aeiouy])>AA R,or>AO R,(?<=..[^aeiou])e(?=s?$)>,"
            "a(?=[^aeiou]e$)>EY,i(?=[^aeiou]e$)>AY,o(?=[^aeiou][aeiou]|$)>OW,u(?=[^aeiou][aeiou]|$)>UW,a$>AH,"
            r"i(?=[aou]|$)>IY,y(?=[aeiou])>Y,y>IY,c(?=[eiy])>S,g(?=[ey])>JH,^x>Z,(?<=[bdeglmnrv'])s$>Z,(.)(?=\1)>,"
            "a>AE,b>B,c>K,d>D,e>EH,f>F,g>G,h>HH,i>IH,j>JH,k>K,l>L,m>M,n>N,o>AA,p>P,q>K,r>R,s>S,t>T,u>AH,v>V,w>W,"
            "x>K S,z>Z,'>"
        ).split(",")
    )
]


@lru_cache(maxsize=1 << 14)
def pronunciations(text: str) -> tuple[Pronunciation, ...]:
    """The ways a word may sound, the likeliest first. Marks, notes such as "[music]" and other scripts have none."""
    if is_never_said(text):
        return ()
    letters = unicodedata.normalize("NFKD", text).translate(_FOLDED)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    bare = plain.lower().strip(" .,;:!?\"'“”()*_-–—…")
    found: list[Pronunciation] = []
    if fragment := _FRAGMENT.fullmatch(plain):
        found = [_by_rule(fragment[1].lower()), *_listed(bare)]
    elif filler := _FILLERS.get(re.sub(r"(.)\1+", r"\1", bare.replace("-", ""))):
        found = [*(tuple(phones.split()) for phones in filler), *_listed(bare)]
    elif "-" in bare:
        found = _listed(bare)
    if not found:
        found = _in_sequence(_piece(piece) for piece in _PIECE.findall(plain))
    return tuple(dict.fromkeys(filter(None, found)))[:MOST_PRONUNCIATIONS]


def is_listed(word: str) -> bool:
    """Whether the English dictionary has a word, given in lower case."""
    return word in _dictionary()


def is_note(text: str) -> bool:
    """Whether a word is a transcriber's note, such as "[music]"."""
    return len(text) <= LONGEST_WORD and _NOTE.fullmatch(text) is not None


def is_never_said(text: str) -> bool:
    """Whether a word is a note or too long to be speech."""
    return len(text) > LONGEST_WORD or is_note(text)


def _piece(piece: str) -> list[Pronunciation]:
    """A run of letters, a numeral or a symbol."""
    word = piece.lower()
    if word in _SYMBOLS:
        return _listed(_SYMBOLS[word])
    if not word[0].isalpha():
        return [_in_sequence(map(_word, phrase.split()))[0] for phrase in readings(word)]
    found = _listed(_ABBREVIATIONS.get(word, "")) + _word(word)
    has_vowel = re.search("[aeiouy]", word)
    if word.isalpha() and len(word) <= 5 and (piece.isupper() or not (has_vowel or _listed(word))):
        # The dictionary's last reading of a single letter is its name: "a" is AH, then EY.
        found.append(tuple(chain.from_iterable(_listed(letter)[-1] for letter in word)))
    return found


def _in_sequence(choices: Iterable[list[Pronunciation]]) -> list[Pronunciation]:
    return [tuple(chain.from_iterable(parts)) for parts in islice(product(*choices), MOST_PRONUNCIATIONS)]


def _word(word: str) -> list[Pronunciation]:
    return _listed(word) or [_by_analogy(word), _by_rule(word)]


def _by_analogy(word: str) -> Pronunciation:
    """Cover an unknown word with as few known words and spelling rules as will do."""
    best: list[tuple[float, Pronunciation]] = [(0.0, ())] * (len(word) + 1)
    for first in reversed(range(len(word))):
        last, phones = _rule_at(word, first)
        options = [(best[last][0] + 1, phones + best[last][1])]
        for last in range(first + 4, len(word) + 1):
            options += [(best[last][0] + 1.5, known + best[last][1]) for known in _listed(word[first:last])[:1]]
        best[first] = min(options)
    return best[0][1]


def _by_rule(word: str) -> Pronunciation:
    position, phones = 0, list[str]()
    while position < len(word):
        position, more = _rule_at(word, position)
        phones += more
    return tuple(phones)


def _rule_at(word: str, position: int) -> tuple[int, Pronunciation]:
    matches = ((match.end(), phones) for rule, phones in _SPELLING_RULES if (match := rule.match(word, position)))
    return next(matches, (position + 1, ()))


def _listed(word: str) -> list[Pronunciation]:
    """The dictionary numbers a word's further readings: "read", "read(2)"."""
    found: list[Pronunciation] = []
    while phones := _dictionary().get(f"{word}({len(found) + 1})" if found else word):
        found.append(tuple(phones.split()))
    return found


@cache
def _dictionary() -> dict[str, str]:
    lines = bundled("cmudict-en-us.dict").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines)
