"""Reads typed values: of options, training settings, flags and a match's `key=value` words.

A reader takes the value itself or its text. It raises ValueError, with the end of a sentence that
the value's name begins.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from pyengines.errors import InputError

Reader = Callable[[object], Any]

_WHOLE_NUMBER = re.compile(r"[+-]?[0-9][0-9_]{0,25}")


def read_named(name: str, reader: Reader, value: object) -> Any:
    try:
        return reader(value)
    except ValueError as error:
        raise InputError(f"{name} {error}") from None


def number(low: float, high: float, kind: type[float] = float) -> Reader:
    def read(value: object) -> float:
        is_whole = kind is int and isinstance(value, float) and value.is_integer()
        word = (f"{value:.0f}" if is_whole else str(value)).strip()
        with suppress(ValueError):
            if (kind is float or _WHOLE_NUMBER.fullmatch(word)) and low <= kind(word) <= high:
                return kind(word)
        noun = "whole number" if kind is int else "number"
        _refuse(f"a {noun} from {_plain(low)} to {_plain(high)}", word)

    return read


def one_of(*choices: str) -> Reader:
    def read(value: object) -> str:
        word = str(value).strip()
        if word.lower() not in map(str.lower, choices):
            _refuse(
                " or ".join(choices) if len(choices) < 3 else f"one of {', '.join(choices)}", word
            )
        return word.lower()

    return read


def switch(value: object) -> bool:
    word = str(value).strip()
    return bool(one_of("true", "false")({"1": "true", "0": "false"}.get(word, word)) == "true")


def text(value: object) -> str:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if not isinstance(value, str):
        _refuse("text", value)
    return value


def reader_like(default: object, low: float, high: float, choices: tuple[str, ...]) -> Reader:
    """For values of the default's type."""
    if isinstance(default, bool):
        return switch
    if isinstance(default, int | float):
        return number(low, high, type(default))
    return one_of(*choices) if choices else text


def _plain(limit: float) -> str:
    return str(int(limit) if limit % 1 == 0 else limit)


def _refuse(wanted: str, value: object) -> NoReturn:
    raise ValueError(f"must be {wanted}, not {str(value)[:100]!r}")
