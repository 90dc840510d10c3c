"""Praat's backslash trigraphs, such as \\e' for é and \\sw for ə, which its older files have in place of Unicode."""

import re
import unicodedata

# The sign after a letter, the accent that it stands for, and the letters that take it.
_ACCENTS = (
    *(("'", "\u0301", "aceinosuyz"), ("`", "\u0300", "aeiou"), ("^", "\u0302", "aeiou"), ("~", "\u0303", "ano")),
    *(('"', "\u0308", "aeiouy"), ("<", "\u030c", "cdegnrstz"), (";", "\u0328", "ae")),
)
# Each entry is a trigraph's two characters, then what it stands for.
_LISTED = (
    r"""aoå AoÅ aeæ AeÆ c,ç C,Ç o/ø O/Ø oeœ OeŒ ssß l/ł L/Ł z!ż Z!Ż uoů UoŮ o:ő O:Ő u:ű U:Ű d-đ D-Đ thþ ThÞ !d¡ ?d¿"""
    r""" eu€ Lp£ Y=¥ dg° <<« >>» bs\ "l“ "r” """
    # Vowels, consonants and marks of the International Phonetic Alphabet.
    r""" i-ɨ u-ʉ mtɯ icɪ ycʏ hsʊ e-ɘ o-ɵ rhɤ swə efɛ erɜ kbɞ vtʌ ctɔ atɐ Oeɶ asɑ abɒ srɚ"""
    r""" t.ʈ d.ɖ j-ɟ gsɡ gcɢ ?gʔ mjɱ n.ɳ njɲ ngŋ ncɴ bcʙ rcʀ fhɾ f.ɽ ffɸ bfβ tfθ dhð shʃ zhʒ s.ʂ z.ʐ jcʝ gfɣ"""
    r""" cfχ riʁ h-ħ 9eʕ h^ɦ l-ɬ lzɮ vsʋ rtɹ r.ɻ mlɰ l.ɭ ytʎ lcʟ wtʍ htɥ ccɕ zcʑ b^ɓ d^ɗ j^ʄ g^ɠ G^ʛ l~ɫ hjɧ"""
    r""" :fː .fˑ '1ˈ '2ˌ ^hʰ ^jʲ ^wʷ apʼ hr˞"""
    " ~^\u0303 '^\u0301 `^\u0300 ^^\u0302 v^\u030c -^\u0304 :^\u0308 |v\u0329 0v\u0325 Nv\u032a nv\u032f li\u0361"
)
_SYMBOLS = {
    letter + sign: unicodedata.normalize("NFC", letter + accent)
    for sign, accent, letters in _ACCENTS
    for letter in letters + letters.upper()
} | {entry[:2]: entry[2:] for entry in _LISTED.split()}
_TRIGRAPH = re.compile(r"\\(?=(..))(?:" + "|".join(map(re.escape, _SYMBOLS)) + ")")


def without_trigraphs(text: str) -> str:
    """The text as Praat shows it. A backslash that opens no known trigraph stays."""
    return _TRIGRAPH.sub(lambda trigraph: _SYMBOLS[trigraph[1]], text) if "\\" in text else text


def with_backslashes_kept(text: str) -> str:
    """Text to write, in which no backslash will be taken for the start of a trigraph."""
    return re.sub(rf"(?={_TRIGRAPH.pattern})\\", r"\\bs", text) if "\\" in text else text
