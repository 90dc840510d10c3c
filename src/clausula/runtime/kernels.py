"""Compiling loops."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(**options: object) -> Callable[[Callable[..., Any]], Any]:
    """numba's `njit`, cached on disk wherever some folder can be written."""

    def compiled(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:
            return numba.njit(**options)(function)

    return compiled
