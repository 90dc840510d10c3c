"""Arguments that do not go together, worded once for Python and for the command line."""

import re
from collections.abc import Callable

from clausula.records.errors import ClausulaError


class ArgumentError(ClausulaError):
    """Its template has arguments' names in braces: "{folds} needs {method}" reads "folds= needs method="."""

    def __str__(self) -> str:
        return self.worded(lambda name: f"{name}=")

    def worded(self, spelling: Callable[[str], str]) -> str:
        return re.sub(r"\{(\w+)\}", lambda match: spelling(match[1]), self.args[0])


def refuse(*rules: tuple[object, str]) -> None:
    """Raise the first template whose condition holds."""
    for is_wrong, template in rules:
        if is_wrong:
            raise ArgumentError(template)
