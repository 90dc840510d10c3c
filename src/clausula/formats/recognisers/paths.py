"""Places in parsed JSON, written as paths.

In "alternatives.0.words", a number picks from a list. `*` takes every item of one. Paths that are parted by spaces are
tried in turn, and one that ends in `=value` counts only if it leads to that value.
"""

from functools import cache
from typing import Any

from clausula.formats.values import shown
from clausula.records.errors import ClausulaError


def value_at(item: object, paths: str) -> Any:
    """The first value that is not null or empty text."""
    if type(item) is dict and paths.isidentifier():
        return None if (found := item.get(paths)) == "" else found
    for steps, wanted in _parsed(paths):
        value: Any = item
        for step in steps:
            if isinstance(value, dict):
                value = value.get(step)
            elif isinstance(step, int) and isinstance(value, list | tuple) and step < len(value):
                value = value[step]
            else:
                value = None
                break
        if value is not None and value != "" and (not wanted or str(value) == wanted):
            return value
    return None


def string_at(item: object, paths: str) -> str:
    """The first text; a missing one is empty."""
    value = value_at(item, paths)
    if value is None or isinstance(value, str):
        return value or ""
    raise ClausulaError(f"'{paths.split()[0]}' should be text, not {shown(value)}")


def items_at(item: object, paths: str) -> list[Any]:
    """Everything at the first path that leads to anything."""
    for path in paths.split():
        found = [item]
        for part in path.replace("*.", "* ").split():
            stem = part.removesuffix(".*")
            found = [value for each in found if (value := value_at(each, stem)) is not None]
            if stem != part:
                found = [inner for value in found if isinstance(value, list | tuple) for inner in value]
        if found:
            return found
    return []


@cache
def _parsed(paths: str) -> list[tuple[list[str | int], str]]:
    conditions = (path.partition("=") for path in paths.split())
    return [
        ([int(step) if step.isdigit() else step for step in path.split(".")], value) for path, _, value in conditions
    ]
