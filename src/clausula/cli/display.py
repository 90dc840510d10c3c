"""Messages and tables on the terminal."""

import sys

from clausula.pipeline.tables import Row, table

__all__ = ["Row", "UsageError", "say", "table"]


class UsageError(Exception):
    """Arguments that do not go together."""


def say(message: str) -> None:
    """One line on standard error, whatever the names in it hold."""
    print("".join(character if character.isprintable() else " " for character in message), file=sys.stderr)
