"""Adding tiers to an ELAN file's text, the rest of which stays as it is."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from heapq import merge
from html import escape
from pathlib import Path
from urllib.parse import quote

from clausula.formats.tiered.elan_syntax import Eaf
from clausula.formats.tiered.tier_roles import OWN_TYPE
from clausula.formats.tiered.tier_writing import printable
from clausula.formats.tiered.tiers import Tier
from clausula.records.errors import ClausulaError
from clausula.records.words import UNIT_TYPES

_LATEST_MILLISECOND = 2**32 - 1
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_TYPES = OWN_TYPE + "types"
# The schema's order of what follows the tiers.
_SECTIONS = (
    *("LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT", "CONTROLLED_VOCABULARY"),
    *("LEXICON_REF", "REF_LINK_SET", "EXTERNAL_REF", "/ANNOTATION_DOCUMENT"),
)
_TAG_REST = r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+>"""
_LANDMARK = re.compile(
    rf"<(?:!--.*?-->|!\[CDATA\[.*?\]\]>|(HEADER|/?TIME_ORDER|/TIER|{'|'.join(_SECTIONS)})(?=[\s/>]){_TAG_REST})",
    re.DOTALL,
)
_LAST_ID = re.compile(r"""(<PROPERTY\s+NAME=["']lastUsedAnnotationId["']\s*>)\s*\d*\s*(?=<)""")
_MEDIA_TYPES = {".wav": "audio/x-wav", ".mp4": "video/mp4", ".mpg": "video/mpeg", ".mov": "video/quicktime"}


def empty_document() -> str:
    return f"""{_DECLARATION}
<ANNOTATION_DOCUMENT AUTHOR="" DATE="{datetime.now(UTC).isoformat(timespec="seconds")}" FORMAT="3.0" VERSION="3.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
    <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">
        <PROPERTY NAME="lastUsedAnnotationId">0</PROPERTY>
    </HEADER>
    <TIME_ORDER/>
</ANNOTATION_DOCUMENT>
"""


def extended(text: str, eaf: Eaf, tiers: Sequence[Tier], media: Path | None) -> str:
    """`text`, which `eaf` was parsed from, with more tiers, and linked to `media` if it has no link yet."""
    marks: dict[str, re.Match[str]] = {}
    for match in _LANDMARK.finditer(text):
        if match[1] in ("/TIER", "/TIME_ORDER"):
            # New tiers go after all the old ones, even in a file whose sections are out of order.
            marks = {name: mark for name, mark in marks.items() if name not in _SECTIONS}
        marks.setdefault(match[1], match)
    order, slot_names = _time_order(eaf, tiers)
    spelled, last_id = _tiers(eaf, tiers, slot_names)
    edits = [(marks["TIME_ORDER"].start(), marks.get("/TIME_ORDER", marks["TIME_ORDER"]).end(), order)]
    if media is not None and eaf.root.find("HEADER/MEDIA_DESCRIPTOR") is None:
        header = marks["HEADER"]
        opening, ending = (header[0][:-2] + ">", "\n    </HEADER>") if header[0].endswith("/>") else (header[0], "")
        edits.append((header.start(), header.end(), f"{opening}\n        {_media_link(media)}{ending}"))
    for section, addition in [("LINGUISTIC_TYPE", spelled), *_declarations(eaf, tiers)]:
        place = min(marks[name].start() for name in _SECTIONS[_SECTIONS.index(section) :] if name in marks)
        while text[place - 1] in " \t":
            place -= 1
        edits.append((place, place, addition))
    pieces, cursor = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[cursor:start], replacement]
        cursor = end
    # The text is saved as UTF-8, whatever it was read from.
    whole = re.sub(r"\A\s*(?:<\?xml\s[^>]*>\n?)?", _DECLARATION + "\n", "".join([*pieces, text[cursor:]]), count=1)
    return _LAST_ID.sub(rf"\g<1>{last_id}", whole, count=1)


def _time_order(eaf: Eaf, tiers: Sequence[Tier]) -> tuple[str, list[str]]:
    """All slots in order of time, and the names of the new ones: two an annotation, as ELAN has on top-level tiers."""
    times = [
        round(time * 1000) - eaf.origin
        for tier in tiers
        if tier.parent is None
        for interval in tier.intervals
        for time in interval[:2]
    ]
    if max(times, default=0) > _LATEST_MILLISECOND:
        raise ClausulaError(f"ELAN holds no time past {_LATEST_MILLISECOND // 3_600_000:,} hours")
    first = _highest_number(list(eaf.slots)) + 1
    names = [f"ts{number}" for number in range(first, first + len(times))]
    new = [
        (times[index], f'        <TIME_SLOT TIME_SLOT_ID="{names[index]}" TIME_VALUE="{times[index]}"/>\n')
        for index in sorted(range(len(times)), key=times.__getitem__)
    ]
    old, latest = [], 0
    for name, time in eaf.slots.items():
        latest = latest if time is None else max(latest, time)
        value = "" if time is None else f' TIME_VALUE="{time}"'
        old.append((latest, f"        <TIME_SLOT TIME_SLOT_ID={_attribute(name)}{value}/>\n"))
    lines = "".join(line for _, line in merge(old, new, key=lambda slot: slot[0]))
    return f"<TIME_ORDER>\n{lines}    </TIME_ORDER>", names


def _tiers(eaf: Eaf, tiers: Sequence[Tier], slot_names: list[str]) -> tuple[str, int]:
    """The tiers' XML, and the number of the last annotation. A dependent tier follows its parent."""
    used = [each.get("ANNOTATION_ID", "") for each in eaf.root.iterfind("TIER/ANNOTATION/*")]
    used.append(eaf.root.findtext("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']", "").strip())
    number, slots, has_vocabulary = _highest_number(used), iter(slot_names), _takes_vocabulary(eaf)
    pieces = []
    numbers: dict[float, int] = {}
    for tier in tiers:
        optional = {"PARENT_REF": tier.parent, "PARTICIPANT": tier.participant}
        attributes = "".join(f" {name}={_attribute(value)}" for name, value in optional.items() if value)
        pieces.append(f'    <TIER LINGUISTIC_TYPE_REF="{tier.type}"{attributes} TIER_ID={_attribute(tier.name)}>\n')
        for start, _, label in tier.intervals:
            number += 1
            if tier.parent is None:
                numbers[start] = number
                tag, links = "ALIGNABLE_ANNOTATION", f'TIME_SLOT_REF1="{next(slots)}" TIME_SLOT_REF2="{next(slots)}"'
            else:
                tag, links = "REF_ANNOTATION", f'ANNOTATION_REF="a{numbers[start]}"'
                links += f' CVE_REF="{label}"' * has_vocabulary
            value = label if label.isalnum() else escape(printable(label), quote=False)
            pieces.append(
                f'        <ANNOTATION>\n            <{tag} ANNOTATION_ID="a{number}" {links}>\n'
                f"                <ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>\n"
                f"            </{tag}>\n        </ANNOTATION>\n"
            )
        pieces.append("    </TIER>\n")
    return "".join(pieces), number


def _declarations(eaf: Eaf, tiers: Sequence[Tier]) -> list[tuple[str, str]]:
    """What the new tiers refer to and the file does not yet declare, by section."""
    has_vocabulary = _takes_vocabulary(eaf)
    wanted = [
        ("LINGUISTIC_TYPE", "LINGUISTIC_TYPE_ID", name, ' GRAPHIC_REFERENCES="false" TIME_ALIGNABLE="true"/>')
        for name in dict.fromkeys(tier.type for tier in tiers if tier.parent is None)
    ]
    if any(tier.parent for tier in tiers):
        rest = f' CONTROLLED_VOCABULARY_REF="{_TYPES}"' * has_vocabulary
        rest += ' CONSTRAINTS="Symbolic_Association" GRAPHIC_REFERENCES="false" TIME_ALIGNABLE="false"/>'
        wanted.append(("LINGUISTIC_TYPE", "LINGUISTIC_TYPE_ID", _TYPES, rest))
        if has_vocabulary:
            wanted.append(("LANGUAGE", "LANG_ID", "und", ' LANG_LABEL="undetermined (und)"/>'))
        wanted.append(("CONSTRAINT", "STEREOTYPE", "Symbolic_Association", ' DESCRIPTION="One for each parent"/>'))
        if has_vocabulary:
            entries = "".join(
                f'        <CV_ENTRY_ML CVE_ID="{name}"><CVE_VALUE LANG_REF="und">{name}</CVE_VALUE></CV_ENTRY_ML>\n'
                for name in UNIT_TYPES
            )
            wanted.append(("CONTROLLED_VOCABULARY", "CV_ID", _TYPES, f">\n{entries}    </CONTROLLED_VOCABULARY>"))
    return [
        (section, f'    <{section} {key}="{name}"{rest}\n')
        for section, key, name, rest in wanted
        if eaf.root.find(f"{section}[@{key}='{name}']") is None
    ]


def _takes_vocabulary(eaf: Eaf) -> bool:
    """Vocabularies had another form before version 2.8."""
    return eaf.root.get("VERSION", "3.0") >= "2.8"


def _media_link(path: Path) -> str:
    """By the name alone, which ELAN looks for beside the annotation file. A full path is private."""
    link = "./" + quote(path.name, errors="surrogateescape")
    media_type = _MEDIA_TYPES.get(path.suffix.lower(), "audio/*")
    return f'<MEDIA_DESCRIPTOR MEDIA_URL="{link}" MIME_TYPE="{media_type}" RELATIVE_MEDIA_URL="{link}"/>'


def _highest_number(names: Sequence[str]) -> int:
    return max(map(int, re.findall(r"^(?:a|ts)?(\d{1,18})$", "\n".join(names), re.MULTILINE)), default=0)


def _attribute(value: str) -> str:
    return '"' + escape(value).replace("\n", "&#10;").replace("\t", "&#9;") + '"'
