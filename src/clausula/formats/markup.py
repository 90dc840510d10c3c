"""XML, parsed safely and with our own errors."""

from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import errors

from clausula.records.errors import ClausulaError

_ENDED_EARLY = {
    errors.codes[name]
    for name in (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN, errors.XML_ERROR_PARTIAL_CHAR)
}


def parsed_xml(text: str, format: str) -> Element:
    """The root element of a file in the named format."""
    if "<!ENTITY" in text:
        raise ClausulaError(f"declares XML entities, which {format} does not need and Clausula does not expand")
    try:
        return fromstring(text.lstrip())
    except ParseError as error:
        cause = "is cut short" if error.code in _ENDED_EARLY else f"is damaged ({errors.messages[error.code]})"
        raise ClausulaError(f"line {error.position[0]}: the {format} file {cause}") from error
    except UnicodeEncodeError as error:
        raise ClausulaError(
            f"the {format} file has bytes that are not UTF-8; name the encoding with --encoding"
        ) from error


def local_name(name: str) -> str:
    """A tag or an attribute's name without its namespace."""
    return name.rpartition("}")[2]
