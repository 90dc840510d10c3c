"""Whether the tagger, which knows English only, may read the words."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from clausula.records.errors import ClausulaError

ENGLISH_WORDS = Path(__file__).parent.parent / "models" / "english.txt"
COMMON_ENGLISH = frozenset(
    """a about all and are at be but can did do don't for from get go going got had has have he her here him his how i
    i'm if in is it it's just know like my no not now of oh ok okay on one or our out really right said she so that
    that's the their them then there they think this to uh um up very was we well were what when where which who will
    with would yeah yes you your""".split()  # noqa: SIM905
)
# Common words of French, Spanish, Portuguese, Italian, German, Dutch and their neighbours that English lacks.
_COMMON_FOREIGN = frozenset(
    """aber als anche auch auf avec bien bir bu c'est che ci como con dans das dat de del della der des det dir dit du
    een ein eine el ella en es est esta está et het ich ik il ist ja jag je jest la las le les los mais más mir mit moi
    muy na não nein nicht nie niet nous och oder ole oui para pas pero por pour qué que qui se si się sie sind som sont
    sur também také très tu uma un una und une van voor vous wie wir y yo zijn zu ça è é à""".split()  # noqa: SIM905
)
_UNSTATED = ("auto", "und", "unknown", "multi")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1cff\u3040-\ud7af]")
_SAMPLE = 2000
_ENOUGH_WORDS, _FEW_WORDS = 30, 3


def language_code(given: str | None) -> str | None:
    """A user's choice as a bare code such as "en", or None for a guess."""
    if given is None or given.lower() in _UNSTATED:
        return None
    if match := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*|(en)glish", given.strip().lower()):
        return match[1] or match[2]
    raise ClausulaError(f"{given!r} is not a language code such as en or fr")


def is_english(forms: Sequence[str], stated: str | None) -> bool:
    """A stated language decides. Otherwise words count as English unless they show that they are not."""
    if stated and stated.lower() not in _UNSTATED:
        return re.split("[-_]", stated.strip().lower())[0] in ("en", "eng", "english")
    sample = forms[:: len(forms) // _SAMPLE + 1]
    english = sum(form in COMMON_ENGLISH for form in sample)
    foreign = [form for form in sample if form in _COMMON_FOREIGN]
    if len(set(foreign)) >= _FEW_WORDS and len(foreign) > english:
        return False
    text = "".join(sample)
    if len(_OTHER_SCRIPT.findall(text)) > max(8, len(text) / 2):
        return False
    if english > 0.3 * len(sample):
        return True
    # Dictation has few small words, and a few odd names are no other language.
    longer = [form for form in sample if len(form) > 2 and form.isalpha()]
    if len(set(longer)) < (_FEW_WORDS if foreign else _ENOUGH_WORDS):
        return True
    return sum(form in _english_words() for form in longer) > 0.5 * len(longer)


@cache
def _english_words() -> frozenset[str]:
    return frozenset(ENGLISH_WORDS.read_text("ascii").split())
