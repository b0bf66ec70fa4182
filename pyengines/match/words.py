"""Reads the `key=value` words of a command line into dataclasses."""

from __future__ import annotations

import dataclasses
import difflib
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import field
from typing import Any

from pyengines.errors import InputError
from pyengines.values import switch


def path_text(text: str) -> str:
    return os.path.expanduser(text)  # noqa: PTH111 (Path's own raises for an unknown user)


def setting(read: Callable[[str], Any], default: Any = dataclasses.MISSING) -> Any:
    return field(default=default, metadata={"read": read})


def read_words(flag: str, kind: type, words: Iterable[str]) -> dict[str, Any]:
    """Reads `key=value` words as fields of a dataclass."""
    readers = {f.name: f.metadata["read"] for f in dataclasses.fields(kind) if f.metadata}
    values = {}
    for word in words:
        key, equals, text = word.partition("=")
        if key not in readers:
            close = difflib.get_close_matches(key.lower(), readers, 1)
            hint = f"did you mean {close[0]}?" if close else f"it takes {', '.join(readers)}"
            raise InputError(f"{flag} has no setting {key[:100]!r}; {hint}")
        if not equals and readers[key] is not switch:
            raise InputError(f"{flag} {key} needs a value, as in {key}=...")
        try:
            values[key] = readers[key](text if equals else "true")
        except ValueError as error:
            place = key if flag in ("--each", "--engine") else f"{flag} {key}"
            raise InputError(f"{place} {str(error).removeprefix(f'{key} ')}") from None
    return values


def read_group(flag: str, kind: type, words: Sequence[str] | None) -> Any:
    """An instance of the dataclass, or None if the flag was not given."""
    if words is None:
        return None
    values = read_words(flag, kind, words)
    for wanted in dataclasses.fields(kind):
        if wanted.default is dataclasses.MISSING and wanted.name not in values:
            raise InputError(f"{flag} needs {wanted.name}=...")
    return kind(**values)
