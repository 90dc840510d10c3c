"""The ways an English speaker may read a number aloud."""

import re

NUMERAL = r"[$£€]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:[.:/]\d+)?(?:(?:st|nd|rd|th|'?s)(?![a-z]))?"

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_FRACTIONS = {"1/2": ["a half", "one half", "half"], "1/4": ["a quarter", "one quarter"], "3/4": ["three quarters"]}
_LONGEST_NUMBER = 15


def readings(numeral: str) -> list[str]:
    """Phrases for a match of `NUMERAL`, the likeliest first: "1990s" is "nineteen nineties"."""
    if currency := _CURRENCIES.get(numeral[0]):
        return _money(numeral[1:], currency)
    digits = numeral.rstrip("stndrh'")
    phrases = _number(digits.replace(",", ""))
    if digits == numeral:
        return phrases
    inflect = _plural if numeral.endswith("s") else _ordinal
    return [inflect(phrase) for phrase in phrases]


def _money(amount: str, currency: str) -> list[str]:
    whole, _, cents = amount.partition(".")
    unit = currency if whole == "1" else f"{currency}s"
    # The bare number serves "$20 million", where the unit comes later.
    phrases = [phrase + ending for phrase in readings(amount) for ending in (f" {unit}", "")]
    if len(cents) != 2 or not cents.isdecimal():
        return phrases
    change = _cardinal(int(cents))
    if not whole.strip("0"):
        return [f"{change} cents", *phrases]
    count = readings(whole)[0]
    return [f"{count} {unit} and {change} cents", f"{count} {change}", f"{count} {unit}", *phrases]


def _number(digits: str) -> list[str]:
    whole, mark, rest = re.split(r"([.:/]|$)", digits, maxsplit=1)
    if not mark:
        return _integer(whole)
    first = _integer(whole)[0] if whole else ""
    if mark == ".":
        point = f"point {_digit_by_digit(rest)}"
        return [f"{first} {point}", f"{first} {_integer(rest)[0]}", *([point] if whole == "0" else [])]
    if mark == ":":
        return [f"{first} o'clock", first] if rest == "00" else [f"{first} {_integer(rest)[0]}"]
    second = _integer(rest)[0]
    joined = [f"{first} {link} {second}" for link in ("over", "out of", "")]
    return _FRACTIONS.get(digits, [*joined, f"{first} {_ordinal(second)}"])


def _integer(digits: str) -> list[str]:
    spelled = [_digit_by_digit(digits).replace("zero", "oh"), _digit_by_digit(digits)]
    if len(digits) > _LONGEST_NUMBER or (len(digits) > 1 and digits[0] == "0"):
        return spelled
    number = int(digits)
    if number < 100:
        return [_cardinal(number), *(["oh"] if number == 0 else [])]
    phrases = [_cardinal(number), _cardinal(number, "and ")]
    if phrases[0].startswith("one "):
        phrases.append("a" + phrases[1].removeprefix("one"))
    if number < 10_000 and number % 1000:
        in_pairs = f"{_cardinal(number // 100)} {_integer(digits[-2:])[0] if number % 100 else 'hundred'}"
        phrases.insert(0 if 1100 <= number < 2100 else len(phrases), in_pairs)
    return [*phrases, spelled[0]]


def _cardinal(number: int, link: str = "") -> str:
    for scale, name in _SCALES.items():
        if number >= scale:
            count, rest = divmod(number, scale)
            tail = f" {link if rest < 100 else ''}{_cardinal(rest, link)}" if rest else ""
            return f"{_cardinal(count, link)} {name}{tail}"
    if number < 20:
        return _SMALL[number]
    return _TENS[number // 10 - 2] + (f" {_SMALL[number % 10]}" if number % 10 else "")


def _digit_by_digit(digits: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in digits)


def _ordinal(phrase: str) -> str:
    head, space, last = phrase.rpartition(" ")
    return head + space + _ORDINALS.get(last, re.sub("y$", "ie", last) + "th")


def _plural(phrase: str) -> str:
    return re.sub("x$", "xe", re.sub("y$", "ie", phrase)) + "s"
